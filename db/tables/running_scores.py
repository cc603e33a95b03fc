"""Queries on the games that one set of people have played together."""

from collections.abc import Collection, Sequence
from typing import Final

from sqlalchemy import and_, case, func, select, union

from db.models import fresh_starts, games, guests, results, seats
from db.storage.engine import Connection, Row, insert_if_new

_MOST_REDRAWN: Final = 10


async def results_together(connection: Connection, guild_id: int, people: Collection[int], up_to: int) -> Sequence[Row]:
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
    across = (seats.c.seat + results.c.players // 2) % results.c.players
    partner = seats.alias()
    opposite = select(partner.c.total).where(partner.c.game_id == results.c.game_id, partner.c.seat == across)
    query = (
        select(*results.c["game_id", "user_id", "place", "drawn", "chips", "total", "void"], games.c.options)
        .add_columns(seats.c.total.label("own"), opposite.scalar_subquery().label("opposite"))
        .add_columns(fresh_starts.c.user_id.is_not(None).label("afresh"))
        .select_from(results.join(games).join(seats, own_seat).outerjoin(fresh_starts, own_vote))
        .where(results.c.game_id.in_(together), games.c.tournament_id.is_(None))
        .order_by(results.c.finished_at.desc(), results.c.game_id.desc())
    )
    rows = (await connection.execute(query)).all()
    return rows[next((at for at, row in enumerate(rows) if row.game_id == up_to), 0) :]


async def later_games(connection: Connection, game_id: int) -> Sequence[int]:
    """The latest few games since this one in which all its people, if there are several, sit or are invited."""
    found = (await connection.execute(select(results.c.user_id, results.c.guild_id).filter_by(game_id=game_id))).all()
    if len(found) < 2:
        return []
    people = [row.user_id for row in found]
    theirs = union(
        *(select(one.c.game_id, one.c.user_id).where(one.c.user_id.in_(people)) for one in (seats, guests))
    ).subquery()
    later = (games.c.id > game_id, games.c.guild_id == found[0].guild_id, games.c.tournament_id.is_(None))
    query = select(games.c.id).join(theirs, theirs.c.game_id == games.c.id).where(*later).group_by(games.c.id)
    newest = query.having(func.count() == len(people)).order_by(games.c.id.desc()).limit(_MOST_REDRAWN)
    return (await connection.scalars(newest)).all()


async def ask_for_fresh_start(connection: Connection, game_id: int, user_id: int) -> None:
    await connection.execute(insert_if_new(connection, fresh_starts), {"game_id": game_id, "user_id": user_id})
