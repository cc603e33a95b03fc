"""Queries on what a person's games count towards."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, Final

from sqlalchemy import BigInteger, Table, and_, bindparam, delete, false, func, literal, select, union_all

from db.community import people
from db.models import dailies, feats, games, results, rounds, seats
from db.storage.engine import Connection, Row

_ME: Final = bindparam("user_id", type_=BigInteger)
_FOUND: Final = feats.c["edition", "names", "remark", "told"]


def _own_feats(table: Table) -> Any:
    return and_(feats.c.game_id == table.c.game_id, feats.c.user_id == table.c.user_id)


_DAY_BEGAN: Final = (dailies.c.day - date(1970, 1, 1).toordinal()) * 86_400.0
_GAMES: Final = union_all(
    select(results.c.game_id.label("game"), results.c.finished_at.label("ended"), literal(0).label("streak"), *_FOUND)
    .outerjoin(feats, _own_feats(results))
    .where(results.c.user_id == _ME, results.c.void == false()),
    select(dailies.c.game_id, func.coalesce(rounds.c.finished_at, _DAY_BEGAN), dailies.c.streak, *_FOUND)
    .outerjoin(rounds, rounds.c.game_id == dailies.c.game_id)
    .outerjoin(feats, _own_feats(dailies))
    .where(dailies.c.user_id == _ME, dailies.c.won.is_not(None)),
).order_by("ended", "game")


async def games_that_count(connection: Connection, user_id: int) -> Sequence[Row]:
    """A person's results that are not void and their finished daily deals, oldest first, each with any stored feats."""
    return (await connection.execute(_GAMES, {"user_id": user_id})).all()


async def put(connection: Connection, user_id: int, rows: Mapping[int, Mapping[str, Any]]) -> None:
    """Store feats by game, leaving out any game that has been erased, or its player, since it was read."""
    await people.lock(connection, user_id)
    kept = select(games.c.id).join(seats).where(games.c.id.in_(rows), seats.c.user_id == user_id).order_by(games.c.id)
    if game_ids := (await connection.scalars(kept.with_for_update(read=True, of=games))).all():
        await connection.execute(delete(feats).where(feats.c.game_id.in_(game_ids), feats.c.user_id == user_id))
        await connection.execute(feats.insert(), [dict(rows[one], game_id=one, user_id=user_id) for one in game_ids])
