"""What is kept about people and servers, outside any game: names, defaults, and the right to leave."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from cachetools import LRUCache

from bot.game.rules import Value
from bot.tables import limits, options, play
from bot.tables.changes import Tables
from bot.tables.errors import Refused
from bot.tables.options import Options
from bot.tables.table import DIRECT_MESSAGES, Caller, Kind, Table
from db import games, people


class Profiles:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._database = tables.database
        self._names = LRUCache[tuple[int, int], str](20_000)
        self._exports = limits.Allowance(*limits.EXPORTS)
        self._exporting = limits.Capacity(limits.EXPORTS_AT_ONCE)

    async def refresh_name(self, caller: Caller) -> None:
        """Keep a stored name up to date. A name is first stored when its owner takes a seat."""
        key = (caller.guild_id, caller.id)
        if self._names.get(key) != caller.name:
            async with self._database.read() as connection:
                stored = await people.name_of(connection, *key)
            if stored not in (None, caller.name):
                await self._database.submit(lambda connection: people.rename(connection, *key, caller.name))
                self._tables.forget_names()
            self._names[key] = caller.name

    async def defaults(self, guild_id: int) -> Options:
        async with self._database.read() as connection:
            return options.loads(await people.server_options(connection, guild_id) or "{}")

    async def set_defaults(self, caller: Caller, changes: Mapping[str, Value]) -> Options:
        if caller.guild_id == DIRECT_MESSAGES:
            raise Refused("needs_server")
        if not caller.manager:
            raise Refused("not_manager")
        async with self._database.write() as connection:
            chosen = options.loads(await people.server_options(connection, caller.guild_id) or "{}").changed(changes)
            if changes:
                await people.set_server_options(connection, caller.guild_id, chosen.dumps())
        return chosen

    async def export(self, caller: Caller) -> bytes:
        """Everything stored about the caller, as JSON."""
        with self._exporting.taken():
            self._exports.spend(caller.id)
            async with self._database.read() as connection:
                data = await people.everything(connection, caller.id)
            return await asyncio.to_thread(_as_json, data)

    async def erase(self, caller: Caller) -> list[Table]:
        """Leave every open game and remove the caller. Returns the games whose boards should change."""
        async with self._database.read() as connection:
            game_ids = [game.id for game in await games.open_for(connection, caller.id)]
        left = {}
        for game_id in game_ids:
            with suppress(Refused):
                left[game_id] = await self._tables.change(game_id, lambda table: play.leave(table, caller))
        async with self._database.write() as connection:
            await people.erase(connection, caller.id, (Kind.SOLO.value, Kind.DAILY.value))
        await self._database.flush_log()
        for game_id, table in left.items():
            if (index := table.find(caller.id)) is not None:
                left[game_id] = table.with_seat(index, user_id=None, name=None, rating=None)
        return list((left | {table.id: table for table in await self._tables.readable(game_ids)}).values())


def _as_json(data: dict[str, list[dict[str, Any]]]) -> bytes:
    def readable(column: str, value: Any) -> Any:
        if column in ("record", "options"):
            return json.loads(value)
        # JavaScript would round a 64-bit id.
        return str(value) if column in ("user_id", "guild_id", "channel_id") else value

    rows = {name: [{key: readable(key, row[key]) for key in row} for row in table] for name, table in data.items()}
    return json.dumps(rows, ensure_ascii=False).encode()
