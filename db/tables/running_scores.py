"""Queries on the games that one set of people have played together."""

from collections.abc import Collection, Sequence

from sqlalchemy import and_, case, func, select

from db.models import fresh_starts, games, results, seats
from db.storage.engine import Connection, Row, insert_if_new


async def results_together(
    connection: Connection, guild_id: int, people: Collection[int], up_to: int | None
) -> Sequence[Row]:
    """Their results in games with no other person, outside tournaments, grouped by game with the newest first."""
    first, seated = results.alias(), seats.alias()
    with_people = (first.c.user_id == min(people), first.c.guild_id == guild_id, first.c.level.is_(None))
    theirs = func.sum(case((seated.c.user_id.in_(people), 1), else_=0))
    together = (
        select(seated.c.game_id)
        .where(seated.c.game_id.in_(select(first.c.game_id).where(*with_people)), seated.c.level.is_(None))
        .group_by(seated.c.game_id)
        .having(func.count() == len(people), theirs == len(people))
    )
    own_seat, own_vote = (
        and_(table.c.game_id == results.c.game_id, table.c.user_id == results.c.user_id)
        for table in (seats, fresh_starts)
    )
    query = (
        select(*results.c["game_id", "user_id", "place", "drawn", "chips", "void"], seats.c.total, games.c.options)
        .add_columns(fresh_starts.c.user_id.is_not(None).label("afresh"))
        .select_from(results.join(games).join(seats, own_seat).outerjoin(fresh_starts, own_vote))
        .where(results.c.game_id.in_(together), games.c.tournament_id.is_(None))
        .order_by(results.c.finished_at.desc(), results.c.game_id.desc())
    )
    rows = (await connection.execute(query)).all()
    return rows[next((at for at, row in enumerate(rows) if row.game_id == up_to), 0) :]


async def ask_for_fresh_start(connection: Connection, game_id: int, user_id: int) -> None:
    await connection.execute(insert_if_new(connection, fresh_starts), {"game_id": game_id, "user_id": user_id})
