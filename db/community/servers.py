"""Queries on a server's own row, and on all that is stored about one server."""

from collections.abc import Sequence
from typing import Any, Final, NamedTuple

from sqlalchemy import bindparam, delete, exists, false, func, select, update

from db.models import games, metadata, servers
from db.shards import Shards, owned
from db.storage.engine import Connection, insert_if_new


class Server(NamedTuple):
    """What is stored about a server. The defaults are those of one that has no row."""

    options: str = "{}"
    policy: str | None = None
    language: str | None = None
    timezone: str | None = None
    season: int = 0
    champion_role_id: int | None = None
    made_role_id: int | None = None
    daily_channel_id: int | None = None
    daily_posted: int | None = None
    greeted: bool = False
    greet_by: float | None = None


_LOAD: Final = select(*servers.c[Server._fields]).where(servers.c.guild_id == bindparam("guild"))


async def load(connection: Connection, guild_id: int) -> Server:
    return Server(*(await connection.execute(_LOAD, {"guild": guild_id})).first() or ())


async def language(connection: Connection, guild_id: int) -> str | None:
    return (await load(connection, guild_id)).language


async def lock(connection: Connection, guild_id: int) -> Server:
    """The server's row, made if need be and locked until the transaction ends."""
    await connection.execute(insert_if_new(connection, servers), {"guild_id": guild_id, "options": "{}"})
    return Server(*(await connection.execute(_LOAD.with_for_update(), {"guild": guild_id})).one())


async def change(connection: Connection, /, guild_id: int, **values: Any) -> None:
    await connection.execute(update(servers).where(servers.c.guild_id == guild_id).values(**values))


async def owed_a_post(connection: Connection, shards: Shards, now: float, day: int) -> Sequence[int]:
    """The servers that are still to get their greeting, or this day's post."""
    daily = servers.c.daily_channel_id.is_not(None) & (func.coalesce(servers.c.daily_posted, 0) < day)
    query = select(servers.c.guild_id).where(daily | (servers.c.greet_by > now), owned(shards, servers.c.guild_id))
    return (await connection.scalars(query)).all()


async def forget_after(connection: Connection, shards: Shards, now: float, today: int, posted: int | None) -> None:
    """Reset times and days that a fast clock put in the future. `posted` is the last day that was rightly posted."""
    ours = update(servers).where(owned(shards, servers.c.guild_id))
    await connection.execute(ours.where(servers.c.removed_at > now).values(removed_at=now))
    await connection.execute(ours.where(servers.c.daily_posted > today).values(daily_posted=posted))


async def once_joined(connection: Connection, shards: Shards) -> dict[int, float | None]:
    """These shards' servers that the bot has been a member of, each with the time of its removal, if known."""
    played = select(games.c.guild_id).where(games.c.guild_id > 0, games.c.tokens_only == false(), owned(shards))
    known = select(servers).where(servers.c.guild_id > 0, owned(shards, servers.c.guild_id))
    return dict.fromkeys(await connection.scalars(played.distinct())) | {
        row.guild_id: row.removed_at for row in await connection.execute(known)
    }


async def any_removed(connection: Connection) -> bool:
    return bool(await connection.scalar(select(exists().where(servers.c.removed_at.is_not(None)))))


async def played_since(connection: Connection, guild_id: int, since: float) -> bool:
    in_play = games.c.ending.is_(None) & (games.c.paused == false())
    live = (games.c.created_at > since) | in_play & games.c.day.is_(None) & games.c.script.is_(None)
    return bool(await connection.scalar(select(exists().where(games.c.guild_id == guild_id, live))))


async def game_ids(connection: Connection, guild_id: int) -> Sequence[int]:
    return (await connection.scalars(select(games.c.id).where(games.c.guild_id == guild_id))).all()


async def erase_games(connection: Connection, ids: Sequence[int]) -> None:
    await connection.execute(delete(games).where(games.c.id.in_(ids)))


async def erase(connection: Connection, guild_id: int) -> bool:
    """Delete everything about a server except its games. Returns whether there was anything."""
    removed = 0
    for table in metadata.tables.values():
        if "guild_id" in table.c and table is not games and "game_id" not in table.c:  # a game's rows go with it
            removed += (await connection.execute(delete(table).where(table.c.guild_id == guild_id))).rowcount
    return removed > 0
