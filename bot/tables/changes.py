"""The one path by which a game changes: read, apply, let the CPUs reply, write."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Final
from weakref import WeakValueDictionary

from bot.cpu.review import review
from bot.tables import play
from bot.tables.errors import AlreadyOpen, Refused
from bot.tables.store import Overtaken, Store
from bot.tables.table import Caller, Kind, Table
from bot.tables.thinking import Thinker
from db import games
from db.engine import Database, Duplicate

log = logging.getLogger(__name__)

_ATTEMPTS: Final = 5


class Tables:
    def __init__(self, database: Database, thinker: Thinker, now: Callable[[], float]) -> None:
        self.database = database
        self.thinker = thinker
        self.now = now
        #: Called with each table that has just been committed.
        self.watchers: list[Callable[[Table], None]] = []
        self._store = Store(database)
        # The version guards a game. These locks only keep racing clicks from searching in vain.
        self._locks = WeakValueDictionary[int, asyncio.Lock]()

    async def get(self, game_id: int, caller: Caller | None = None) -> Table:
        table = await self._store.load(game_id)
        # After a restore from backup, an old button's id can belong to another game.
        if caller and table.channel_id != caller.channel_id and table.kind is not Kind.DAILY:
            raise Refused("no_such_game")
        if caller and table.kind is Kind.DAILY:
            table.seat_of(caller)
        return table

    async def readable(self, game_ids: Sequence[int]) -> list[Table]:
        """These games, less any that are gone or cannot be read."""
        found = []
        for game_id in game_ids:
            with suppress(Refused):
                found.append(await self.get(game_id))
        return found

    async def create(self, table: Table) -> Table:
        """Store a new game, once any CPUs that move first have moved. Raises AlreadyOpen if its slot is taken."""
        table = self._timed(None, await self.thinker.replies(table))
        try:
            table = await self._store.create(table, self.now())
        except Duplicate:
            async with self.database.read() as connection:
                holder = await games.in_slot(connection, table.slot or "")
            raise (Refused("busy") if holder is None else AlreadyOpen(holder)) from None
        log.info("Game %d opened (%s)", table.id, table.kind)
        return self._announced(table)

    async def change(self, game_id: int, action: Callable[[Table], Table], caller: Caller | None = None) -> Table:
        """Apply `action` to the latest state of a game, and return what was committed."""
        async with self._locks.setdefault(game_id, asyncio.Lock()):
            for _ in range(_ATTEMPTS):
                old = await self.get(game_id, caller)
                new = action(old)
                if new == old:
                    return old
                new = self._timed(old, await self.thinker.replies(new))
                with suppress(Overtaken):
                    new = await self._store.save(old, new, self.now(), await self._moves_held(new))
                    if new.ending:
                        log.info("Game %d ended (%s)", new.id, new.ending)
                    return self._announced(new)
        raise Refused("busy")

    async def games_of(self, caller: Caller) -> list[Table]:
        """The caller's open games in this channel."""
        async with self.database.read() as connection:
            rows = await games.open_for(connection, caller.id)
        return await self.readable([row.id for row in rows if row.channel_id == caller.channel_id])

    async def games_in(self, channel_id: int, limit: int) -> list[Table]:
        """The newest open games in a channel, daily deals aside."""
        async with self.database.read() as connection:
            game_ids = await games.open_in(connection, "channel_id", channel_id)
        return await self.readable(sorted(game_ids)[-limit:])

    async def stop_all(self, place: str, place_id: int) -> list[Table]:
        """Close the games of a channel or server that is gone. `place` is `channel_id` or `guild_id`."""
        async with self.database.read() as connection:
            game_ids = await games.open_in(connection, place, place_id)
        stopped = []
        for game_id in game_ids:
            with suppress(Refused):
                stopped.append(await self.change(game_id, play.stop))
        return stopped

    def _timed(self, old: Table | None, new: Table) -> Table:
        """Restart the clock when play has moved on. Nothing else that people do at a table delays it."""
        if new.ending:
            return replace(new, due_at=None)
        if old and old.position == new.position and (old.clock_from != new.clock_from or not new.in_lobby):
            return new
        now = self.now()
        return replace(new, due_at=now + new.allowance, clock_from=now)

    async def _moves_held(self, table: Table) -> int | None:
        if table.day and table.ending and table.round and not table.practice:
            with suppress(Refused):
                return (await self.thinker.search(review, table.round, 0)).moves_held
        return None

    def _announced(self, table: Table) -> Table:
        for watcher in self.watchers:
            watcher(table)
        return table
