"""Runs tournaments: seats each round, pings the players and deals their tables, and keeps the notices up to date.

Every step is worked out from the database, so after a crash the runner simply checks each tournament again.
"""

import logging
import math
import time
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Final

import discord
from discord.ext import commands

from bot.errors import Refused
from bot.tournaments import transitions
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import Bout, State, Tournament
from cogs.background.work import Alarm
from cogs.context import BotContext
from cogs.delivery.champions import ChampionsRole
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.tournaments import TournamentNotices
from cogs.screens import tournaments as screens
from cogs.screens.common.parts import Screen
from cogs.wording import words
from db.errors import StorageUnavailable

log = logging.getLogger(__name__)

#: Seconds before a retry when Discord or the database fails.
_TRY_AGAIN: Final = 10
#: Minimum seconds between redraws of a notice, since a channel takes about one edit a second for all its messages.
_REDRAW_AFTER: Final = 3
#: Seconds between checks of a live tournament, since another process, such as `fantan erase`, can change it.
_LOOK_EVERY: Final = 600


class TournamentRunner(commands.Cog):
    def __init__(self, context: BotContext) -> None:
        self._context = context
        self._calls = context.calls
        self._service = context.services.tournaments
        self._notices = TournamentNotices(context.calls, self._service, self._crown)
        self._role = ChampionsRole(context.services.servers, context.calls, context.departed)
        #: For each tournament being processed, whether it has changed since the current step began.
        self._busy: dict[int, bool] = {}
        self._alarms: dict[int, Alarm] = {}
        self._drawn_at: dict[int, float] = {}
        self._look_again = Alarm()
        self._service.watchers.append(self.nudge)

    async def cog_unload(self) -> None:
        for alarm in (*self._alarms.values(), self._look_again):
            alarm.cancel()

    @commands.Cog.listener("on_online")
    async def look_at_all(self) -> None:
        try:
            for event_id in await self._service.unattended():
                self.nudge(event_id)
        except StorageUnavailable:
            self._look_again.set(_TRY_AGAIN, lambda: self._context.work.start(self.look_at_all()))

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._call_off("channel_id", channel.id)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._call_off("guild_id", guild.id)

    async def _call_off(self, place: str, place_id: int) -> None:
        with suppress(StorageUnavailable, Refused):
            await self._context.services.schedules.stop_all(place, place_id)
            for event_id in await self._service.live_in(place, place_id):
                await self._service.change(event_id, transitions.call_off)

    def nudge(self, event_id: int) -> None:
        if not self._context.work.stopping:
            if event_id not in self._busy:
                self._context.work.start(self._attend(event_id))
            self._busy[event_id] = True

    async def _attend(self, event_id: int) -> None:
        wait: float | None = None
        try:
            # No table is dealt while people cannot reach the bot. `look_at_all` resumes when it is back online.
            while self._busy[event_id] and self._context.bot.connected:
                self._busy[event_id] = False
                wait = await self._step(event_id)
        except Refused as refusal:
            wait = None if refusal.reason in ("no_such_tournament", "newer_release") else 1
        except (CallFailed, StorageUnavailable) as error:
            log.warning("Tournament %d is not up to date yet (%s)", event_id, error)
            wait = _TRY_AGAIN
        except Exception:
            log.exception("Tournament %d could not be moved on", event_id)
            wait = 6 * _TRY_AGAIN
        finally:
            del self._busy[event_id]
        if wait is not None:
            self._alarms.setdefault(event_id, Alarm()).set(wait, partial(self.nudge, event_id))
        else:
            self._alarms.pop(event_id, Alarm()).cancel()
            self._drawn_at.pop(event_id, None)

    async def _step(self, event_id: int) -> float | None:
        """Do what is due. Returns the seconds until the next check, or None if the tournament is over."""
        event = await self._service.get(event_id)
        if not event.over:  # someone who is barred plays out the game that they are in, but cannot then win
            playing = _people(event, {bout.entry for bout in event.bouts if not bout.done})
            await self._service.leave_out(event, set(_people(event)).difference(playing))
        event = await self._remind(await self._service.advance(event_id))
        for table in await self._service.close_games(event):
            self._context.publisher.publish(table)
        if undealt := await self._service.undealt(event):
            await self._start_table(event, undealt[0])
            self._busy[event_id] = True
        if not FORMATS[event.format].seats_people and event.state is State.RUNNING:
            await self._call_to_play(event)
        if event.stale:
            if (
                early := self._drawn_at.get(event_id, -math.inf) + _REDRAW_AFTER - time.monotonic()
            ) > 0 and not event.over:
                return early
            await self._notices.draw(event)
            self._drawn_at[event_id] = time.monotonic()
        until_reminder = (event.remind_at or math.inf) - self._context.services.now()
        return None if event.over else min(_LOOK_EVERY, max(until_reminder, 1))

    async def _still_welcome(self, event: Tournament, people: Sequence[int]) -> Tournament:
        """Before people are pinged, take out any of them who are barred or have left the server."""
        return await self._service.leave_out(event, people, await self._context.departed.among(event.guild_id, people))

    async def _remind(self, event: Tournament) -> Tournament:
        now = self._context.services.now()
        if (event.remind_at or math.inf) > now:
            return event
        event = await self._still_welcome(event, _people(event))
        if event.active and now < (event.due_at or 0):
            await self._notices.remind(event)
        return await self._service.change(event.id, lambda latest: replace(latest, reminded=True))

    async def _crown(self, event: Tournament) -> None:
        guild, say = self._context.bot.get_guild(event.guild_id), words(event.language)
        if guild and (problem := await self._role.pass_to(guild, event.winners)):
            with suppress(CallFailed):
                await self._calls.post(event.channel_id, Screen(say(problem)), f"t{event.id}.role")

    async def _call_to_play(self, event: Tournament) -> None:
        """Ping the entrants of a duplicate-format tournament, once."""
        if any(bout.summons_id is not None for bout in event.bouts):
            return
        event = await self._still_welcome(event, _people(event))
        try:
            screen = screens.call_to_play(event, words(event.language))
            summons_id = await self._calls.post(event.channel_id, screen, f"t{event.id}.play")
        except CallFailed as failed:
            if failed.kind is Failure.PASSING:
                raise
            summons_id = 0
        first = event.bouts[0]
        await self._service.change(
            event.id, lambda latest: latest.at_table(1, first.table_number, summons_id=summons_id)
        )

    async def _start_table(self, event: Tournament, bouts: Sequence[Bout]) -> None:
        """Ping one table's players, give them a thread if possible, and deal.

        Tables are dealt one at a time, each waiting for Discord, so that no clock starts long before its board shows.
        """
        event = await self._still_welcome(event, _people(event, {bout.entry for bout in bouts}))
        stage, number, summons_id = bouts[0].stage, bouts[0].table_number, bouts[0].summons_id
        summons, channel_id = screens.summons(event, bouts, words(event.language)), event.channel_id
        try:
            if summons_id is None and summons.also_pings:
                summons_id = await self._calls.post(channel_id, summons, f"t{event.id}.{stage}.{number}")
                await self._service.change(
                    event.id, lambda latest: latest.at_table(stage, number, summons_id=summons_id)
                )
            if summons_id and self._may_open_threads(event):
                name = words(event.language)("tournament.thread", round=stage, table=number)
                channel_id = await self._calls.open_thread(channel_id, summons_id, name)
        except CallFailed as failed:
            if failed.kind is Failure.CHANNEL_GONE:
                await self._service.change(event.id, transitions.call_off)
                return
            if failed.kind is Failure.PASSING and summons_id is None:
                raise  # the players have not been pinged, so their clocks must not start
            log.warning("Tournament %d: table %d plays in the channel (%s)", event.id, number, failed)
        if table := await self._service.deal(event, bouts, channel_id):
            self._context.publisher.publish(table)

    def _may_open_threads(self, event: Tournament) -> bool:
        channel = self._context.bot.get_channel(event.channel_id)
        if channel is None:
            return True  # the channel is not cached, so try, and let Discord refuse
        if not isinstance(channel, discord.TextChannel):
            return False
        granted = channel.permissions_for(channel.guild.me)
        return granted.create_public_threads and granted.send_messages_in_threads


def _people(event: Tournament, numbers: Container[int] | None = None) -> list[int]:
    """The user ids of the entrants who are still in, or of those of them with these numbers."""
    return [one.user_id for one in event.active if one.user_id and (numbers is None or one.number in numbers)]
