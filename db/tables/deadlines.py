"""Queries on the deadlines of games, tournaments and schedules, which have the same columns."""

from collections.abc import Collection, Sequence
from typing import Any, Literal

from sqlalchemy import Select, bindparam, exists, false, select, true

from db.models import games, metadata, tournaments
from db.shards import Shards, owned
from db.storage.engine import Connection, Row

Timed = Literal["games", "tournaments", "schedules"]


def _running(name: Timed, shards: Shards) -> Select[Any]:
    table = metadata.tables[name]
    query = select(*table.c["id", "guild_id", "due_at", "clock_from"])
    # No time runs out while a game is paused, for the game or for its tournament.
    if table is games:
        query = query.where(games.c.paused == false())
    elif table is tournaments:
        query = query.where(~exists().where(games.c.tournament_id == table.c.id, games.c.paused == true()))
    return query.where(table.c.due_at.is_not(None), owned(shards, table.c.guild_id))


async def soonest(
    connection: Connection, name: Timed, shards: Shards, limit: int, but_not_in: Collection[int] = ()
) -> Sequence[Row]:
    """The `limit` earliest deadlines, leaving out the servers in `but_not_in`."""
    query = _running(name, shards)
    if but_not_in:  # written into the statement, since there may be more than SQLite has variables for
        servers: Any = bindparam("servers", list(but_not_in), expanding=True, literal_execute=True)
        query = query.where(query.selected_columns.guild_id.not_in(servers))
    return (await connection.execute(query.order_by(query.selected_columns.due_at).limit(limit))).all()


async def timed_after(connection: Connection, name: Timed, shards: Shards, now: float) -> Sequence[Row]:
    """The deadlines whose `clock_from` is in the future, which means that a fast clock set them."""
    query = _running(name, shards)
    return (await connection.execute(query.where(query.selected_columns.clock_from > now))).all()
