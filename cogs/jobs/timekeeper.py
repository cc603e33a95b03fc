"""Runs the clock and the daily jobs, for as long as players can reach the bot."""

import asyncio
import logging
import math
from contextlib import suppress
from datetime import date
from typing import Final

import discord
from discord.ext import commands

from bot.days import day_of, end_of
from bot.tables.clock import DURING_AN_OUTAGE
from bot.tables.uptime import OVERSLEPT
from cogs.background.work import Alarm
from cogs.context import BotContext
from cogs.jobs.gateway_check import GatewayCheck
from cogs.jobs.servers import ServerJobs
from db.errors import StorageUnavailable

log = logging.getLogger(__name__)

#: Seconds before a failed tick is tried again.
_AFTER_AN_ERROR: Final = 30
#: discord.py can take this many seconds to notice that a connection is dead.
_NOTICED_WITHIN: Final = 120
#: Servers come back from an outage together, so the tick waits this many seconds for the rest.
_AFTER_A_SERVER_RETURNS: Final = 1


class Timekeeper(commands.Cog):
    def __init__(self, context: BotContext, servers: ServerJobs) -> None:
        self._servers = servers
        self._day: date | None = None
        self._context = context
        self._clock = context.services.clock
        self._uptime = self._clock.uptime
        self._now = context.services.now
        self._gateway = GatewayCheck(context.bot)
        self._alarm = Alarm()
        #: The planned time of the next tick, and the planned times of the ticks in progress.
        self._planned = math.inf
        self._under_way: list[float] = []
        self._running = False
        self._ticking = asyncio.Lock()

    @commands.Cog.listener()
    async def on_online(self) -> None:
        # At a log-in, every server is unavailable until Discord has sent its details.
        down = {guild.id for guild in self._context.bot.guilds if guild.unavailable}
        for guild_id in set(self._uptime.servers_down) - down:
            self._uptime.server_came_back(guild_id)
        for guild_id in down:
            self._uptime.server_went_down(guild_id)
        self._running = True
        self._clock.note_outage()
        self._ring()

    @commands.Cog.listener()
    async def on_offline(self) -> None:
        await self.stop(_NOTICED_WITHIN)

    @commands.Cog.listener()
    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self._uptime.server_went_down(guild.id)

    @commands.Cog.listener()
    @commands.Cog.listener("on_guild_join")
    @commands.Cog.listener("on_guild_remove")
    async def on_guild_available(self, guild: discord.Guild) -> None:
        self.note_server_is_up(guild.id)

    async def stop(self, seconds_ago: float = 0) -> None:
        if self._running:
            # After the machine sleeps, the connection closes before any tick can notice that it is late, so check here.
            self._uptime.check_the_time(min([self._planned, *self._under_way]))
            self._running, self._planned = False, math.inf
            self._alarm.cancel()
            with suppress(StorageUnavailable):
                await self._clock.beat(seconds_ago)  # the outage starts here

    def note_server_is_up(self, guild_id: int) -> None:
        if self._uptime.server_came_back(guild_id):
            self._plan(self._now() + _AFTER_A_SERVER_RETURNS)

    def note_outage(self) -> None:
        """Note that a person could not play through no fault of their own, so that no clock runs against them."""
        self._clock.note_outage()
        self._plan(self._now() + DURING_AN_OUTAGE)

    def watch(self, due_at: float) -> None:
        self._plan(self._clock.next_tick(due_at))

    def _plan(self, when: float) -> None:
        if not self._running:
            return
        # An alarm ignores time that the machine slept and jumps of its clock, so it can be long overdue.
        if (now := self._now()) > self._planned + OVERSLEPT:
            self._ring()
        elif when < self._planned:
            self._planned = max(when, now)
            self._alarm.set(when - now, self._ring)

    def _ring(self) -> None:
        self._alarm.cancel()
        planned, self._planned = self._planned, math.inf
        self._under_way.append(planned)
        self._context.work.start(self._tick(planned))

    async def _tick(self, planned: float) -> None:
        try:
            async with self._ticking:
                if self._running:
                    self._plan(await self._do_what_is_due(planned))
        except Exception:
            log.exception("The clock failed, and will try again")
            self._plan(self._now() + _AFTER_AN_ERROR)
        finally:
            self._under_way.remove(planned)

    async def _do_what_is_due(self, planned: float) -> float:
        """Returns the time of the next tick."""
        asked_at = self._now()
        if not (await self._gateway.alive() and self._running):
            self._clock.note_outage()
            return self._now() + DURING_AN_OUTAGE
        when = await self._clock.tick(planned, asked_at)
        today = day_of(self._now())
        if self._running and not self._uptime.interrupted and today != self._day:
            self._day = today
            self._servers.start_day(today)
        return min(when or math.inf, end_of(today) + 1)
