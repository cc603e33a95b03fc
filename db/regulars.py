"""Queries on the people who are entered in every tournament of a series."""

from collections.abc import Collection, Sequence

from sqlalchemy import and_, delete, select, update

from db.community import marks
from db.models import games, players, regulars, seats
from db.storage.engine import Connection, Row, put_row


async def add(connection: Connection, schedule_id: int, user_id: int) -> None:
    await put_row(connection, regulars, schedule_id=schedule_id, user_id=user_id, missed=0)


async def remove(connection: Connection, schedule_id: int, user_id: int) -> None:
    await connection.execute(delete(regulars).filter_by(schedule_id=schedule_id, user_id=user_id))


async def of(connection: Connection, schedule_id: int, guild_id: int) -> Sequence[Row]:
    """Each one's id and name, leaving out anyone who is barred."""
    own_name = and_(players.c.user_id == regulars.c.user_id, players.c.guild_id == guild_id)
    free = regulars.c.user_id.not_in(marks.marked(guild_id, [marks.BARRED]))
    query = select(regulars.c.user_id, players.c.name).join(players, own_name)
    return (await connection.execute(query.where(regulars.c.schedule_id == schedule_id, free))).all()


async def who_moved(connection: Connection, tournament_id: int) -> set[int]:
    """The people who made a move of their own in any game of a tournament."""
    query = select(seats.c.user_id, seats.c.seat, games.c.own_moves).join(games).filter_by(tournament_id=tournament_id)
    rows = await connection.execute(query.where(seats.c.user_id.is_not(None), games.c.own_moves.is_not(None)))
    return {row.user_id for row in rows if int(row.own_moves.split()[row.seat])}


async def count_misses(connection: Connection, schedule_id: int, came: Collection[int], most: int) -> None:
    """Count a miss for all but those who `came`, and remove anyone who has missed the `most` in a row."""
    ours = update(regulars).filter_by(schedule_id=schedule_id)
    await connection.execute(ours.values(missed=regulars.c.missed + 1))
    await connection.execute(ours.where(regulars.c.user_id.in_(came)).values(missed=0))
    await connection.execute(delete(regulars).filter_by(schedule_id=schedule_id).where(regulars.c.missed >= most))
