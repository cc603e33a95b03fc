"""Enforcing the deadlines of games and tournaments. Both are stored in the database and follow the same rule.

A deadline is extended by any time in which nobody could play, and is repaired when a wrong system clock is corrected.
"""

import logging
import math
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple

from cachetools import TTLCache

from bot.errors import Refused
from bot.tables import play
from bot.tables.service import TableService
from bot.tables.table import Table
from bot.tables.uptime import OVERSLEPT, Outages, Uptime, outages_in
from db.community import servers
from db.errors import StorageUnavailable
from db.shards import Shards
from db.storage.engine import Row
from db.tables import deadlines
from db.tables.deadlines import Timed

log = logging.getLogger(__name__)

_BATCH: Final = 20
#: The shortest and longest gaps between heartbeats, in seconds.
_BEAT: Final = (10.0, 7200.0)
#: Seconds before retrying a deadline that could not be acted on.
_RETRY: Final = 60.0
#: Seconds between ticks during an outage.
DURING_AN_OUTAGE: Final = 2
#: A player whose tap was refused as busy within this many seconds of their deadline gets this many more.
_ANOTHER_TRY: Final = 30
#: If the bot is back within _STILL_WAITING seconds of an announced start, it starts within _SHORT_NOTICE seconds.
_STILL_WAITING: Final = 900
_SHORT_NOTICE: Final = 300


class Deadline(NamedTuple):
    due_at: float
    #: When the countdown was last set. `due_at` already allows for outages before this time.
    clock_from: float
    #: The most seconds that the deadline can have left.
    allowance: float = math.inf
    #: The user id of the player to move.
    awaited: int | None = None
    #: `due_at` is an announced start time, so only an outage that covers that moment postpones it.
    appointment: bool = False


#: Returns the deadline, postponed if need be, or None if it has expired.
Rule = Callable[[Deadline], Deadline | None]
#: Applies a rule to the latest state of the game or tournament with this id, and commits the result.
Apply = Callable[[int, Rule], Awaitable[object]]


class Clock:
    """Enforces the deadlines of one process's shards. The caller runs `tick` at the times that it returns."""

    def __init__(self, tables: TableService, shards: Shards, to_tournament: Apply, to_schedule: Apply) -> None:
        self._tables = tables
        self._shards = shards
        self._now = tables.now
        self.uptime = Uptime(tables.database, shards, tables.now)
        self._kinds: dict[Timed, Apply] = {
            "games": lambda game_id, rule: tables.change(game_id, partial(_ruled, rule)),
            "tournaments": to_tournament,
            "schedules": to_schedule,
        }
        #: Deadlines that could not be acted on, each with the time of its next try.
        self._failed: dict[tuple[Timed, int], float] = {}
        # When each user was last refused as busy. Kept well past _ANOTHER_TRY, as a busy bot may tick late.
        self._turned_away = TTLCache[int, float](20_000, 4 * _ANOTHER_TRY, tables.now)

    def note_outage(self) -> None:
        """Count the time from the last heartbeat to the next tick as an outage."""
        self.uptime.interrupted = True

    def note_turned_away(self, user_id: int) -> None:
        """Note that the bot was too busy for this person's tap. Others may have got through, so it is no outage."""
        self._turned_away[user_id] = self._now()

    def next_tick(self, due_at: float) -> float:
        """When to tick next. Ticks get closer as `due_at` nears, since a crash is dated from the last tick."""
        now = self._now()
        left = due_at - now
        return min(due_at, now + min(max(left / 50, min(left / 4, 60), _BEAT[0]), _BEAT[1]))

    async def beat(self, seconds_ago: float = 0) -> None:
        await self.uptime.beat(seconds_ago)

    async def tick(self, planned: float | None, alive_at: float) -> float | None:
        """Act on the deadlines that have passed. Returns when to tick next, or None with no deadline to wait for.

        `alive_at` is when clicks were last known to be getting through. No later deadline is acted on.
        """
        now = self._now()
        self.uptime.check_the_time(planned)
        self._failed = {key: until for key, until in self._failed.items() if 0 < until - now <= _RETRY}
        try:
            if self.uptime.interrupted:
                await self._undo_a_fast_clock()
            await self.beat()
            coming = [
                due_at
                for name, apply in self._kinds.items()
                for due_at in await self._enforce(name, apply, min(alive_at, now))
            ]
            # Only uptime counts towards forgetting a server, so it is recorded even with no deadline.
            if not coming and await self._tables.database.fetch(servers.any_removed):
                coming = [math.inf]
        except StorageUnavailable as error:
            log.warning("The clock is stopped while the database is unavailable: %s", error)
            self.note_outage()
            return self._now() + _BEAT[0]
        self.uptime.check_the_time(now)  # the machine can fall asleep in mid-tick too
        if self.uptime.interrupted:  # a new outage began during this tick, so overdue deadlines need another
            return self._now() + DURING_AN_OUTAGE
        return self.next_tick(min(coming)) if coming else None

    async def _enforce(self, name: Timed, apply: Apply, alive_at: float) -> list[float]:
        """Act on the expired deadlines of one kind. Returns the times at which the soonest need checking."""
        async with self._tables.database.read() as connection:
            limit, down = _BATCH + len(self._failed), self.uptime.servers_down
            soonest = await deadlines.soonest(connection, name, self._shards, limit, down)
        coming = []
        for row in soonest:
            # The system clock can go back so soon after a deadline is set that no heartbeat shows the jump.
            from_the_future = row.clock_from > self._now() + OVERSLEPT
            if (from_the_future or row.due_at <= alive_at) and (name, row.id) not in self._failed:
                rule = partial(self._rewound, 0) if from_the_future else partial(self._due, row.guild_id, alive_at)
                await self._apply(name, apply, row, rule)
            coming.append(self._failed.get((name, row.id), alive_at if from_the_future else row.due_at))
        return coming

    async def _undo_a_fast_clock(self) -> None:
        now, last_beat = self._now(), await self.uptime.last_beat()
        if last_beat > now:
            log.warning("This machine's clock has gone back %d s, so all that it timed is moved back", last_beat - now)
            for name, apply in self._kinds.items():
                rows = await self._tables.database.fetch(deadlines.timed_after, name, self._shards, now)
                for row in rows:
                    await self._apply(name, apply, row, partial(self._rewound, last_beat))
            await self.uptime.forget_the_future(last_beat)

    async def _apply(
        self, name: Timed, apply: Apply, row: Row, rule: Callable[[Outages, Deadline], Deadline | None]
    ) -> None:
        outages = await self._tables.database.fetch(outages_in, self._shards, row.guild_id, row.clock_from)
        try:
            await apply(row.id, partial(rule, outages))
        except StorageUnavailable:
            raise
        except Exception as error:
            if not isinstance(error, Refused):
                log.exception("The deadline of %s %d could not be acted on", name.removesuffix("s"), row.id)
            self._failed[name, row.id] = self._now() + _RETRY

    def _rewound(self, last_beat: float, outages: Outages, deadline: Deadline) -> Deadline:
        """Move back a deadline that was set while the system clock ran fast, keeping the time that it had left."""
        now = self._now()
        if deadline.clock_from <= now:
            return deadline
        left = deadline.due_at + outages.since(deadline.clock_from) - max(last_beat, deadline.clock_from)
        return deadline._replace(due_at=now + min(max(left, _ANOTHER_TRY), deadline.allowance), clock_from=now)

    def _due(self, guild_id: int, alive_at: float, outages: Outages, deadline: Deadline) -> Deadline | None:
        now = self._now()
        if deadline.due_at > alive_at:
            return deadline  # a click has already moved the deadline
        if not self.uptime.settled_in(guild_id):
            return deadline  # an outage was found during this tick; a later tick will allow for it
        lost = outages.around(deadline.due_at) if deadline.appointment else outages
        due_at = deadline.due_at + lost.since(deadline.clock_from)
        if deadline.appointment and now < deadline.due_at + _STILL_WAITING:
            due_at = min(due_at, now + _SHORT_NOTICE)
        tried_at = self._turned_away.get(deadline.awaited or 0, -math.inf)
        if max(deadline.clock_from, deadline.due_at - _ANOTHER_TRY) < tried_at <= now:
            due_at = max(due_at, now + min(_ANOTHER_TRY, deadline.allowance))
        return deadline._replace(due_at=due_at, clock_from=now) if due_at > alive_at else None


def _ruled(rule: Rule, table: Table) -> Table:
    if table.due_at is None:
        return table
    awaited = None if table.turn is None else table.seats[table.turn].user_id
    ruled = rule(Deadline(table.due_at, table.clock_from, table.allowance, awaited))
    return replace(table, due_at=ruled.due_at, clock_from=ruled.clock_from) if ruled else play.expire(table)
