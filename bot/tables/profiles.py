"""What is kept about people and servers, outside any game: names, defaults, and the right to leave."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Final

from cachetools import LRUCache, TTLCache

from bot.game.rules import Value
from bot.tables import download, leaving, limits, lobby, modes, options, preferences
from bot.tables.changes import Tables
from bot.tables.errors import Refused
from bot.tables.options import Options
from bot.tables.preferences import Preferences
from bot.tables.servers import Servers, require_manager
from bot.tables.table import DIRECT_MESSAGES, Caller, Table
from db.community import people, privacy, servers
from db.tables import games

_ATTEMPTS: Final = 5
#: Seconds until a language that was chosen through another process is noticed.
_TRUST_A_LANGUAGE: Final = 300


class Profiles:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._database = tables.database
        self._names = LRUCache[tuple[int, int], str](20_000)
        self._languages = TTLCache[int, str](20_000, _TRUST_A_LANGUAGE, tables.now)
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
                self._tables.forget_person(caller.id)
            self._names[key] = caller.name

    async def preferences(self, user_id: int) -> Preferences:
        async with self._database.read() as connection:
            return preferences.loads(await people.preferences_of(connection, user_id))

    async def language(self, user_id: int) -> str:
        """The one preference that every request needs."""
        if (language := self.known_language(user_id)) is None:
            language = self._languages.setdefault(user_id, (await self.preferences(user_id)).language)
        return language

    def known_language(self, user_id: int) -> str | None:
        """The same, if that needs no read."""
        return self._languages.get(user_id)

    async def set_preferences(self, user_id: int, changes: Mapping[str, Value]) -> Preferences:
        async with self._database.write() as connection:
            await people.lock(connection, user_id)
            chosen = preferences.loads(await people.preferences_of(connection, user_id)).changed(changes)
            if changes:
                await people.set_preferences(connection, user_id, chosen.dumps())
        if changes:
            self._tables.forget_person(user_id)
            self._languages[user_id] = chosen.language
        return chosen

    async def defaults(self, guild_id: int) -> Options:
        async with self._database.read() as connection:
            return options.loads(await servers.server_options(connection, guild_id) or "{}")

    async def set_defaults(self, caller: Caller, changes: Mapping[str, Value]) -> Options:
        require_manager(caller)
        async with self._database.write() as connection:
            chosen = options.loads((await servers.lock(connection, caller.guild_id)).options).changed(changes)
            if changes:
                await servers.set_server_options(connection, caller.guild_id, chosen.dumps())
        return chosen

    async def export(self, caller: Caller) -> bytes:
        """Everything stored about the caller, as JSON."""
        with self._exporting.taken():
            self._exports.spend(caller.id)
            async with self._database.read() as connection:
                data = await privacy.everything(connection, caller.id)
            return await asyncio.to_thread(download.as_json, data)

    async def erase(self, caller: Caller) -> list[Table]:
        """Leave every open game and remove the caller. Returns the games whose boards should change."""
        left: dict[int, Table] = {}
        for _ in range(_ATTEMPTS):
            unreadable = await self._leave_everything(caller, left)
            async with self._database.write() as connection:
                await people.lock(connection, caller.id)
                # A seat that was taken meanwhile would be left with nobody in it, and a challenge with no rival.
                if {*await privacy.invited_to(connection, caller.id)} <= left.keys() | unreadable and all(
                    (game.quit and game.away) or game.id in unreadable
                    for game in await games.open_for(connection, caller.id)
                ):
                    await privacy.erase(connection, caller.id, modes.kinds(personal=True))
                    break
        else:
            raise Refused("busy")
        self._languages.pop(caller.id, None)
        await self._database.flush_log()
        for game_id, table in left.items():
            if (index := table.find(caller.id)) is not None:
                left[game_id] = table.with_seat(index, user_id=None, name=None, rating=None)
        return list((left | {table.id: table for table in await self._tables.readable(list(left))}).values())

    async def _leave_everything(self, caller: Caller, left: dict[int, Table]) -> set[int]:
        """Add the games that were left to `left`, and return those that could not be."""
        async with self._database.read() as connection:
            game_ids = {game.id for game in await games.open_for(connection, caller.id)}
            game_ids.update(await privacy.invited_to(connection, caller.id))

        def withdraw(table: Table) -> Table:
            if table.find(caller.id) is not None:
                return leaving.leave(table, caller)
            return lobby.close(table) if table.mode.seating == "invitation" else table

        for game_id in sorted(game_ids):
            with suppress(Refused):
                left[game_id] = await self._tables.change(game_id, withdraw)
        return game_ids - left.keys()

    async def erase_person(self, user_id: int) -> bool:
        """Erase someone at the host's request. Returns whether anything was stored about them."""
        async with self._database.read() as connection:
            stored = any((await privacy.everything(connection, user_id)).values())
        await self.erase(Caller(user_id, "", DIRECT_MESSAGES, 0))
        return stored

    async def erase_server(self, guild_id: int) -> bool:
        return await Servers(self._tables).erase(guild_id)
