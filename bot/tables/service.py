"""The one path by which a game changes: read, apply, let the CPUs reply, write."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Final
from weakref import WeakValueDictionary

from cachetools import TTLCache

from bot.cpu.pool import ExpertPool
from bot.errors import AlreadyOpen, Refused
from bot.events import Committed, Events, Question
from bot.game.packs import Pack
from bot.tables import cpu_turns, latecomers, leaving, lives, preferences
from bot.tables.stages import Ending
from bot.tables.store import Overtaken, TableStore
from bot.tables.table import Caller, Table
from db.community import people
from db.errors import Duplicate
from db.storage.engine import Database
from db.tables import games

log = logging.getLogger(__name__)

_ATTEMPTS: Final = 5
#: Seconds to cache a table. A name or a preference that another process changes is noticed after this long.
_TRUST_A_READ: Final = 300

Action = Callable[[Table], Table | Question]


class TableService:
    def __init__(
        self,
        database: Database,
        expert_pool: ExpertPool,
        now: Callable[[], float],
        events: Events,
        before_saving: Callable[[Table, ExpertPool], Awaitable[Table]],
        lacks_emojis: Callable[[Pack], bool],
    ) -> None:
        self.database = database
        self.expert_pool = expert_pool
        self.now = now
        self.events = events
        self._before_saving = before_saving
        self._lacks_emojis = lacks_emojis
        self._store = TableStore(database, now, events)
        # The version check is what keeps a game consistent. These locks only save racing clicks a wasted CPU search.
        self._locks = WeakValueDictionary[int, asyncio.Lock]()
        # Each value is a one-item list, updated in place so that it still expires a fixed time after the read.
        self._recent = TTLCache[int, list[Table]](2000, _TRUST_A_READ, now)

    async def get(self, game_id: int, caller: Caller | None = None) -> Table:
        return _open_to(caller, await self._store.load(game_id))

    def forget_names(self) -> None:
        """Clear the cache of tables. Call it when a stored name or preference changes, as no game's version does."""
        self._recent.clear()

    def forget_person(self, user_id: int) -> None:
        """As `forget_names`, for one person's games only."""
        for game_id in [key for key, (table,) in self._recent.items() if table.find(user_id) is not None]:
            self._recent.pop(game_id, None)

    async def readable(self, game_ids: Sequence[int]) -> list[Table]:
        """Load these games, skipping any that are gone or cannot be read."""
        found = []
        for game_id in game_ids:
            with suppress(Refused):
                found.append(await self.get(game_id))
        return found

    async def create(self, table: Table) -> Table:
        """Store a new game, once any CPUs that move first have moved. Raises AlreadyOpen if its slot is taken."""
        try:
            table = await self._store.create(await self._played_on(None, table))
        except Duplicate as clash:
            raise already_open(await self.database.fetch(games.in_slot, table.slot or ""), clash) from None
        log.info("Game %d opened (%s)", table.id, table.occasion.kind)
        self._recent[table.id] = [table]
        return table

    async def change(self, game_id: int, action: Action, caller: Caller | None = None) -> Committed[Table]:
        """Apply `action` to the latest state of a game, and return what was committed."""
        async with self._locks.setdefault(game_id, asyncio.Lock()):
            # Try the cached table first, which saves a read. Only a successful write proves that it was current,
            # so a refusal, a conflict or no change is tried again on a fresh read.
            if recent := self._recent.get(game_id):
                with suppress(Refused, Overtaken):
                    if (committed := await self._apply(recent, action, caller)).events:
                        return committed
            for _ in range(_ATTEMPTS):
                self._recent.pop(game_id, None)
                recent = self._recent[game_id] = [await self._store.load(game_id)]
                with suppress(Overtaken):
                    return await self._apply(recent, action, caller)
        raise Refused("busy")

    async def _apply(self, recent: list[Table], action: Action, caller: Caller | None) -> Committed[Table]:
        table = old = _open_to(caller, recent[0])
        if old.between_rounds and old.latecomers:
            table = await self.database.fetch(latecomers.without_lapsed, old, self.now())
        new = action(table)
        if isinstance(new, Question):
            return Committed(old, question=new)
        if new == old:
            return Committed(old)
        committed = await self._store.save(old, await self._played_on(old, new))
        recent[0] = new = committed.state
        if new.ending:
            log.info("Game %d ended (%s)", new.id, new.ending)
            self._recent.pop(new.id, None)
        return committed

    async def games_of(self, caller: Caller) -> list[Table]:
        """The caller's open games in this channel."""
        return [table for table in await self.all_games_of(caller) if table.place.includes(caller.channel_id)]

    async def all_games_of(self, caller: Caller) -> list[Table]:
        rows = await self.database.fetch(games.open_for, caller.id)
        return [table for table in await self.readable([row.id for row in rows if row.is_game]) if not table.ending]

    async def require_none_paused(self, caller: Caller) -> None:
        """Raise Unreadable if the caller has an open game in this server that cannot be read."""
        for row in await self.database.fetch(games.open_for, caller.id):
            if row.is_game and row.guild_id == caller.guild_id:
                await self.get(row.id)

    async def challenges_to(self, caller: Caller) -> list[Table]:
        """The open challenges that name the caller, in any chat."""
        invited = await self.readable(await self.database.fetch(games.invited_to, caller.id))
        return [table for table in invited if table.in_lobby and table.occasion.seating == "invitation"]

    async def games_in(self, channel_id: int, limit: int) -> list[Table]:
        """The newest open games that have a board in a channel."""
        game_ids = await self.database.fetch(games.open_in, "channel_id", channel_id)
        return [table for table in await self.readable(sorted(game_ids)[-limit:]) if table.occasion.has_board]

    async def stop_all(self, place: str, place_id: int) -> list[Table]:
        """Close the games of a channel or server that is gone. `place` is `channel_id` or `guild_id`."""
        game_ids = await self.database.fetch(games.open_in, place, place_id)

        def stop(table: Table) -> Table:
            # A game with no board loses nothing with its channel, and can be opened in another.
            return leaving.stop(table) if table.occasion.has_board or place == "guild_id" else table

        changed = []
        for game_id in game_ids:
            with suppress(Refused):
                changed.append((await self.change(game_id, stop)).state)
        return [table for table in changed if table.ending]

    async def _played_on(self, old: Table | None, new: Table) -> Table:
        """Make the moves that need no tap, and set the deadline."""
        for index, seat in enumerate(new.seats):
            if seat.user_id is not None and (old is None or old.find(seat.user_id) is None):
                async with self.database.read() as connection:
                    wishes = preferences.loads(await people.preferences_of(connection, seat.user_id))
                    newcomer = not await games.has_ended(connection, seat.user_id, Ending.PLAYED.value)
                new = new.with_seat(index, preferences=wishes, newcomer=newcomer)
        if new.round and not (old and old.round):
            new = new.with_stage(without_emojis=self._lacks_emojis(new.options.rules.pack_used))
        new = await lives.judged(self.expert_pool, old, new) if old else new
        new = await self._before_saving(await cpu_turns.play_on(self.expert_pool, new), self.expert_pool)
        return self._timed(old, new)

    def _timed(self, old: Table | None, new: Table) -> Table:
        """Restart the deadline after a move, a deal or a change to a lobby. Nothing else that people do delays it."""
        if new.ending:
            return replace(new.with_stage(guests=tuple(one for one in new.guests if one.queued_at)), due_at=None)
        if old and old.position == new.position and (old.clock_from != new.clock_from or not new.in_lobby):
            return new
        now, new = self.now(), new.with_stage(reopened=False) if new.round and new.play.reopened else new
        return replace(new, due_at=now + new.allowance, clock_from=now)


def already_open(holder: int | None, clash: Duplicate) -> Refused:
    """The refusal for a clash over a slot. With no `holder`, that has just ended, or the clash was over another key."""
    if holder is not None:
        return AlreadyOpen(holder)
    log.warning("A new game or tournament repeated a unique value, and its player was told to try again: %s", clash)
    return Refused("busy")


def _open_to(caller: Caller | None, table: Table) -> Table:
    if caller and not table.occasion.has_board:
        table.seat_of(caller)
    elif caller and not table.place.includes(caller.channel_id):
        raise Refused("no_such_game")
    return table
