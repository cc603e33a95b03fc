"""Each person's name and preferences."""

from collections.abc import Mapping
from typing import Final

from cachetools import LRUCache, TTLCache

from bot.game.rules import Value
from bot.tables import preferences
from bot.tables.preferences import Preferences
from bot.tables.service import TableService
from bot.tables.table import Caller
from db.community import people

#: Seconds to cache a person's language. A change made through another process is noticed after this long.
_TRUST_A_LANGUAGE: Final = 300


class Profiles:
    def __init__(self, tables: TableService) -> None:
        self._tables = tables
        self._database = tables.database
        self._names = LRUCache[tuple[int, int], str](20_000)
        self._languages = TTLCache[int, str](20_000, _TRUST_A_LANGUAGE, tables.now)

    async def refresh_name(self, caller: Caller) -> None:
        """Update the caller's stored name if it has changed. Nothing is stored for someone who has no name yet."""
        key = (caller.guild_id, caller.id)
        if self._names.get(key) != caller.name:
            stored = await self._database.fetch(people.name_of, *key)
            if stored not in (None, caller.name):
                await self._database.commit(people.rename, *key, caller.name)
                self._tables.forget_person(caller.id)
            self._names[key] = caller.name

    async def preferences(self, user_id: int) -> Preferences:
        return preferences.loads(await self._database.fetch(people.preferences_of, user_id))

    async def language(self, user_id: int) -> str:
        """A person's language preference, cached because every request needs it."""
        if (language := self.known_language(user_id)) is None:
            language = self._languages.setdefault(user_id, (await self.preferences(user_id)).language)
        return language

    def known_language(self, user_id: int) -> str | None:
        """A person's language preference if it is cached, or else None."""
        return self._languages.get(user_id)

    def forget_language(self, user_id: int) -> None:
        self._languages.pop(user_id, None)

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
