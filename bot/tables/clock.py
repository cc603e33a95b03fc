"""Deadlines. They are rows, and time during which nobody could have moved does not count toward them."""

import logging
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Final

from cachetools import TTLCache

from bot.tables import play
from bot.tables.changes import Tables
from bot.tables.errors import Refused, StorageUnavailable
from bot.tables.table import Table
from db import games, uptime
from db.games import Shards

log = logging.getLogger(__name__)

_BATCH: Final = 20
#: The shortest and longest gaps between heartbeats.
_BEAT: Final = (10.0, 7200.0)
#: A tick this late means that the machine was asleep.
_OVERSLEPT: Final = 10.0
_KEEP_OUTAGES: Final = 90 * 24 * 3600
_RETRY: Final = 60.0
#: Seconds until the next look, while people cannot play.
DURING_AN_OUTAGE: Final = 2
#: Someone who was turned away within this many seconds of their deadline gets that many more.
_ANOTHER_TRY: Final = 30


class Clock:
    """Enforces the deadlines of one process's shards. Its owner calls `tick` at the times that it asks for."""

    def __init__(self, tables: Tables, shards: Shards) -> None:
        self._tables = tables
        self._shards = shards
        self._outages: list[tuple[float, float]] = []
        self._was_down = True
        self._beaten_at = -math.inf
        self._failed: dict[int, float] = {}
        # Kept well past their use, since a busy bot may come to a deadline late.
        self._turned_away = TTLCache[int, float](20_000, 4 * _ANOTHER_TRY, tables.now)

    def note_outage(self) -> None:
        """Count the time from the last heartbeat to the next tick as an outage."""
        self._was_down = True

    def note_turned_away(self, user_id: int) -> None:
        """The bot was too busy for this person's tap. Others may have got through, so no other clock is held."""
        self._turned_away[user_id] = self._tables.now()

    def next_tick(self, due_at: float) -> float:
        """When to tick, given a deadline. A crash is dated from the last tick, so they close in on it."""
        now = self._tables.now()
        return min(due_at, now + min(max((due_at - now) / 4, _BEAT[0]), _BEAT[1]))

    async def tick(
        self, changed: Callable[[Table], None], planned: float | None = None, alive_at: float = math.inf
    ) -> float | None:
        """Act on the deadlines that have passed. Returns when to tick next, or None with no game open.

        `alive_at` is when clicks were last known to be getting through. No later deadline is acted on.
        """
        now = self._tables.now()
        alive_at = min(alive_at, now)
        self._was_down |= now < self._beaten_at or (planned is not None and now > planned + _OVERSLEPT)
        self._failed = {game_id: until for game_id, until in self._failed.items() if until > now}
        try:
            if self._was_down:
                await self._allow_for_a_clock_set_back(changed)
            await self.beat()
            async with self._tables.database.read() as connection:
                soonest = await games.soonest(connection, self._shards, _BATCH + len(self._failed))
            for game in soonest:
                if game.due_at <= alive_at and game.id not in self._failed:
                    await self._change(game.id, partial(self._due, alive_at), changed)
        except StorageUnavailable as error:
            log.warning("The clock is stopped while the database is unavailable: %s", error)
            self.note_outage()
            return self._tables.now() + _BEAT[0]
        if self._was_down:  # again, so what is overdue is still overdue
            return self._tables.now() + DURING_AN_OUTAGE
        return self.next_tick(min(self._failed.get(game.id, game.due_at) for game in soonest)) if soonest else None

    async def beat(self, seconds_ago: float = 0) -> None:
        """Record that players can reach the bot now, or could that long ago."""
        now = self._tables.now() - seconds_ago
        if seconds_ago and (self._was_down or now <= self._beaten_at):
            return
        was_down, self._was_down = self._was_down, False
        try:
            async with self._tables.database.write() as connection:
                if was_down:
                    self._outages = await uptime.record_outage(connection, self._shards, now, _KEEP_OUTAGES)
                else:
                    await uptime.beat(connection, self._shards, now)
        except StorageUnavailable:
            self.note_outage()
            raise
        self._beaten_at = now

    async def _allow_for_a_clock_set_back(self, changed: Callable[[Table], None]) -> None:
        """A heartbeat from the future means that this machine's clock was fast, and all that it timed is wrong."""
        database, now = self._tables.database, self._tables.now()
        async with database.read() as connection:
            last = await uptime.last_beat(connection, self._shards)
            if last is None or last <= now:
                return
            game_ids = await uptime.timed_after(connection, self._shards, now)
        log.warning("This machine's clock has gone back %d s, so the turns that it timed begin again", last - now)
        for game_id in game_ids:
            await self._change(game_id, self._rewound, changed)
        async with database.write() as connection:
            await uptime.forget_after(connection, self._shards, now)

    def _rewound(self, table: Table) -> Table:
        now = self._tables.now()
        if table.due_at is None or table.clock_from <= now:
            return table
        return replace(table, due_at=now + table.allowance, clock_from=now)

    async def _change(self, game_id: int, action: Callable[[Table], Table], changed: Callable[[Table], None]) -> None:
        try:
            changed(await self._tables.change(game_id, action))
        except StorageUnavailable:
            raise
        except Exception as error:
            if not isinstance(error, Refused):
                log.exception("Game %d could not be timed out", game_id)
            self._failed[game_id] = self._tables.now() + _RETRY

    def _due(self, alive_at: float, table: Table) -> Table:
        now = self._tables.now()
        if table.due_at is None or table.due_at > alive_at:
            return table  # a click got there first
        if self._was_down:
            return table  # an outage has come to light during this tick, and the next one allows for it
        lost = sum(max(0, ended - max(began, table.clock_from)) for began, ended in self._outages)
        due_at = table.due_at + lost
        if table.turn is not None:
            tried_at = self._turned_away.get(table.seats[table.turn].user_id or 0, -math.inf)
            if max(table.clock_from, table.due_at - _ANOTHER_TRY) < tried_at <= now:
                due_at = max(due_at, now + min(_ANOTHER_TRY, table.allowance))
        return replace(table, due_at=due_at, clock_from=now) if due_at > alive_at else play.expire(table)
