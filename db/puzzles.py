"""Queries on each person's progress in puzzles, the puzzles that they have seen, and their own slips."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import delete, false, select, update

from db.models import games, puzzle_progress, puzzles_seen, seats, slips
from db.storage.engine import Connection, Row, insert_if_new, put_row


async def progress_of(connection: Connection, user_id: int) -> Row | None:
    return (await connection.execute(select(puzzle_progress).filter_by(user_id=user_id))).first()


async def save_progress(connection: Connection, user_id: int, values: Mapping[str, Any]) -> None:
    await put_row(connection, puzzle_progress, user_id=user_id, **values)


async def seen_by(connection: Connection, user_id: int) -> Sequence[int]:
    return (await connection.scalars(select(puzzles_seen.c.puzzle).where(puzzles_seen.c.user_id == user_id))).all()


async def mark_seen(connection: Connection, user_id: int, puzzle: int) -> None:
    await connection.execute(insert_if_new(connection, puzzles_seen), {"user_id": user_id, "puzzle": puzzle})


async def add_slip(connection: Connection, user_id: int, game_id: int, due_at: float) -> None:
    await connection.execute(slips.insert(), {"user_id": user_id, "game_id": game_id, "due_at": due_at})


async def slips_due(connection: Connection, user_id: int, now: float) -> Sequence[int]:
    """The ids of the games whose slips are due to come back, the longest due first."""
    query = select(slips.c.game_id).where(slips.c.user_id == user_id, slips.c.due_at <= now)
    return (await connection.scalars(query.order_by(slips.c.due_at))).all()


async def put_off_slip(connection: Connection, user_id: int, game_id: int, now: float, until: float | None) -> None:
    """Put off a slip that is due, until a later time or for ever. One that has yet to come back is left alone."""
    due = (slips.c.user_id == user_id, slips.c.game_id == game_id, slips.c.due_at <= now)
    await connection.execute((update(slips).values(due_at=until) if until else delete(slips)).where(*due))


async def latest_script(connection: Connection, user_id: int) -> str | None:
    """The script of the puzzle or lesson that a person opened last."""
    query = select(games.c.script).join(seats).where(seats.c.user_id == user_id, games.c.script.is_not(None))
    return (await connection.scalars(query.order_by(seats.c.game_id.desc()).limit(1))).first()


async def clear_away(connection: Connection, user_id: int, before: float) -> None:
    """Delete the tables of a person's old puzzles and lessons."""
    theirs = select(seats.c.game_id).where(seats.c.user_id == user_id, seats.c.open == false())
    old = (games.c.id.in_(theirs), games.c.script.is_not(None), games.c.created_at < before)
    await connection.execute(delete(games).where(*old))
