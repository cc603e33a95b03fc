"""Runs the clock for as long as players can reach the bot."""

import asyncio
import logging
import math
from contextlib import suppress
from typing import Final

from discord.ext import commands

from bot.tables.clock import DURING_AN_OUTAGE
from bot.tables.errors import StorageUnavailable
from bot.tables.table import Table
from cogs.delivery.background import Alarm
from cogs.delivery.link import Link
from cogs.desk import Desk

log = logging.getLogger(__name__)

_AFTER_AN_ERROR: Final = 30
#: discord.py can take this many seconds to notice that a connection is dead.
_NOTICED_WITHIN: Final = 120


class Timekeeper(commands.Cog):
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._clock = desk.services.clock
        self._now = desk.services.now
        self._link = Link(desk.bot)
        self._alarm = Alarm()
        self._planned = math.inf
        self._running = False
        self._ticking = asyncio.Lock()
        desk.services.tables.watchers.append(self._committed)
        desk.outage_watchers.append(self._note_outage)

    @commands.Cog.listener()
    async def on_online(self) -> None:
        self._running = True
        self._clock.note_outage()
        self._ring()

    @commands.Cog.listener()
    async def on_offline(self) -> None:
        await self.stop(_NOTICED_WITHIN)

    async def stop(self, seconds_ago: float = 0) -> None:
        if self._running:
            self._running, self._planned = False, math.inf
            self._alarm.cancel()
            with suppress(StorageUnavailable):
                await self._clock.beat(seconds_ago)  # the outage starts here

    def _note_outage(self) -> None:
        self._clock.note_outage()
        self._plan(self._now() + DURING_AN_OUTAGE)

    def _committed(self, table: Table) -> None:
        if table.due_at is not None:
            self._plan(self._clock.next_tick(table.due_at))

    def _plan(self, when: float) -> None:
        if self._running and when < self._planned:
            self._planned = when
            self._alarm.set(when - self._now(), self._ring)

    def _ring(self) -> None:
        planned, self._planned = self._planned, math.inf
        self._desk.work.start(self._tick(planned))

    async def _tick(self, planned: float) -> None:
        async with self._ticking:
            if not self._running:
                return
            try:
                asked_at = self._now()
                if not (await self._link.alive() and self._running):
                    self._note_outage()
                    return
                when = await self._clock.tick(self._desk.publisher.publish, planned, asked_at)
            except Exception:
                log.exception("The clock failed, and will try again")
                when = self._now() + _AFTER_AN_ERROR
        if when is not None:
            self._plan(when)
