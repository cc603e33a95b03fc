"""When people could play, and when they could not. Every deadline and dated job takes its time from here.

The time between two heartbeats counts as playable, unless there was a restart, a lost connection, a tap that could
not be saved, or a late heartbeat. Then all of that time is an outage. A clock that jumps forward looks the same as
a machine that slept, so it counts as an outage too, which is removed again if the clock is corrected.
"""

import math
from collections.abc import Callable, Collection, Iterable
from datetime import date, timedelta
from typing import Final

from bot.days import day_of, end_of
from bot.limits import LONGEST_QUIET
from db.community import servers
from db.errors import StorageUnavailable
from db.shards import Shards
from db.storage.engine import Connection, Database
from db.tables import invitations, uptime

#: A heartbeat this many seconds late means that the machine slept, or that its clock jumped.
OVERSLEPT: Final = 10.0
_KEEP_OUTAGES: Final = 400 * 24 * 3600
#: Every server is briefly unavailable at each log-in, so a server outage of up to this many seconds is not recorded.
_A_MOMENT: Final = 3.0


class Outages:
    """Spans of time. Where two overlap, the time counts once."""

    def __init__(self, spans: Iterable[tuple[float, float]]) -> None:
        self._spans: list[tuple[float, float]] = []
        for began, ended in sorted(spans):
            if self._spans and began <= self._spans[-1][1]:
                self._spans[-1] = (self._spans[-1][0], max(self._spans[-1][1], ended))
            else:
                self._spans.append((began, ended))

    def since(self, moment: float) -> float:
        """The total seconds of outage after `moment`."""
        return sum(max(0, ended - max(began, moment)) for began, ended in self._spans)

    def around(self, moment: float) -> "Outages":
        """Only the outage that contains `moment`, if any."""
        return Outages(span for span in self._spans if span[0] < moment <= span[1])


async def outages_in(connection: Connection, shards: Shards, guild_id: int, since: float) -> Outages:
    """When nobody could play in a server, up to the last heartbeat."""
    return Outages(await uptime.outages_since(connection, shards, guild_id, since))


async def playable_day_before(connection: Connection, guild_id: int, day: date) -> date:
    """The day before `day`. If an outage of the bot or this server covered all of it, the day that the outage began."""
    yesterday = day - timedelta(days=1)
    began = await uptime.outage_spanning(connection, guild_id, end_of(yesterday) - 24 * 3600, end_of(yesterday))
    return yesterday if began is None else day_of(began)


class Uptime:
    """Records the heartbeats and outages of one process's shards, and of the servers on them."""

    def __init__(self, database: Database, shards: Shards, now: Callable[[], float]) -> None:
        self._database = database
        self._shards = shards
        self._now = now
        #: The time since the last heartbeat is an outage, and is not recorded yet.
        self.interrupted = True
        self._beaten_at = -math.inf
        #: The servers that Discord reports as unavailable, each with the time when that began.
        self._down: dict[int, float] = {}
        #: The end times of server outages that are not recorded yet, by (server id, start time).
        self._ended: dict[tuple[int, float], float] = {}

    @property
    def servers_down(self) -> Collection[int]:
        return self._down.keys()

    def server_went_down(self, guild_id: int) -> None:
        self._down.setdefault(guild_id, self._now())

    def server_came_back(self, guild_id: int) -> bool:
        """Note that a server is available again. Returns whether it had been down."""
        if (began := self._down.pop(guild_id, None)) is not None and self._now() > began + _A_MOMENT:
            self._ended[guild_id, began] = self._now()
        return began is not None

    def settled_in(self, guild_id: int) -> bool:
        """Whether people can play in a server now, and all the time in which they could not is recorded."""
        return not (self.interrupted or guild_id in self._down or any(key[0] == guild_id for key in self._ended))

    def check_the_time(self, expected: float | None) -> None:
        """Note an outage if the heartbeat that was `expected` is late, or if the clock has gone back."""
        now = self._now()
        self.interrupted |= now < self._beaten_at or (expected is not None and now > expected + OVERSLEPT)

    async def beat(self, seconds_ago: float = 0) -> None:
        """Record that players can reach the bot now, or could that long ago."""
        now = self._now() - seconds_ago
        if now < self._beaten_at or (seconds_ago and self.interrupted):
            return
        interrupted, self.interrupted, ended = self.interrupted, False, dict(self._ended)
        going_on = {(guild_id, began): now for guild_id, began in self._down.items() if now > began + _A_MOMENT}
        try:
            async with self._database.write() as connection:
                if interrupted:
                    await uptime.record_outage(connection, self._shards, now, _KEEP_OUTAGES)
                else:
                    await uptime.beat(connection, self._shards, now)
                if ended or going_on:
                    await uptime.record_server_outages(connection, ended | going_on)
        except StorageUnavailable:
            self.interrupted = True
            raise
        self._beaten_at = now
        self._ended = {key: end for key, end in self._ended.items() if key not in ended}

    async def last_beat(self) -> float:
        """The time of the last heartbeat, or -inf. A time in the future means that this machine's clock was fast."""
        return await self._database.fetch(uptime.last_beat, self._shards) or -math.inf

    async def forget_the_future(self, last_beat: float) -> None:
        """Correct every time and date that was stored while the clock was fast, other than deadlines."""
        now, shards = self._now(), self._shards
        async with self._database.write() as connection:
            jumped_at = await uptime.take_back_jump(connection, shards, last_beat - now)
            await uptime.forget_after(connection, shards, now)
            # If no forward jump is found and the bot ran before `now`, these days' posts were already made.
            if jumped_at is not None or not await uptime.ran_before(connection, shards, now):
                last_right_day = None if jumped_at is None else day_of(min(jumped_at, now)).toordinal()
                await servers.forget_after(connection, shards, now, day_of(now).toordinal(), last_right_day)
                await invitations.move_back(connection, now + LONGEST_QUIET, last_beat - now)
        self._beaten_at, self._ended = -math.inf, {}
        self._down = {guild_id: min(began, now) for guild_id, began in self._down.items()}
