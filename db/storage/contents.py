"""How much a database holds. `count` reads only columns that every schema has."""

from typing import NamedTuple

from sqlalchemy import Select, distinct, func, select, true, union

from db.models import games, players, servers
from db.storage.engine import Connection


class Contents(NamedTuple):
    servers: int
    players: int
    #: Those that were dealt, whether or not they are over. Puzzles and lessons are not games.
    games: int


async def count(connection: Connection) -> Contents:
    guild_ids = union(*(select(table.c.guild_id).where(table.c.guild_id > 0) for table in (games, servers)))
    queries: list[Select[int]] = [
        select(func.count()).select_from(guild_ids.subquery()),
        select(func.count(distinct(players.c.user_id))),
        select(func.count()).where(games.c.record.is_not(None), games.c.kind != "puzzle"),
    ]
    return Contents(*[await connection.scalar(query) or 0 for query in queries])


async def count_paused(connection: Connection, revision: str) -> int:
    if revision < "0009":
        return 0
    return await connection.scalar(select(func.count()).where(games.c.paused == true(), games.c.ending.is_(None))) or 0
