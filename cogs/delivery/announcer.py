"""A tournament's calls to Discord. `bot.tournaments.director` decides which are due."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Final

import discord
from cachetools import TTLCache

from bot.app import FanTanBot
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import Bout, State, Tournament
from cogs.delivery.calls import DiscordCalls
from cogs.delivery.champions import ChampionsRole
from cogs.delivery.departed_members import DepartedMembers
from cogs.delivery.failures import CallFailed, Failure
from cogs.screens import tournaments as screens
from cogs.screens.common.parts import Screen
from cogs.wording import Words, words

log = logging.getLogger(__name__)

#: Seconds for which a leg waits while the bot may not call its players. Then it is dealt, so that it can end.
_HELD_UP: Final = 900


class DiscordAnnouncer:
    def __init__(self, bot: FanTanBot, calls: DiscordCalls, members: DepartedMembers, role: ChampionsRole) -> None:
        self._bot = bot
        self._calls = calls
        self._members = members
        self._role = role
        self._refused_at = TTLCache[int, float](10_000, 8 * _HELD_UP, bot.services.now)

    async def departed(self, tournament: Tournament, people: Sequence[int]) -> set[int]:
        # A series enters its regulars without a tap, so they may no longer be able to see it, or to stop that.
        unasked = tournament.schedule_id and tournament.state is State.OPEN
        place = tournament.place
        return await self._members.among(place.guild_id, people, place.channel_id if unasked else None)

    async def show_notice(self, tournament: Tournament) -> int | None:
        channel_id, notice_id = tournament.place.channel_id, tournament.posted.notice_id

        async def show(screen: Screen) -> int:
            if notice_id and tournament.posted.announced:  # a correction is not worth a new message
                await self._calls.edit(channel_id, notice_id, screen)
                return notice_id
            return await self._calls.edit_or_post(channel_id, notice_id, screen, f"notice {tournament.id}")

        return await _sent(tournament, screens.notice, show) or notice_id

    async def remind(self, tournament: Tournament) -> None:
        await self._post(tournament, screens.reminder, f"reminder {tournament.due_at}")

    async def summon(self, tournament: Tournament, bouts: Sequence[Bout]) -> int:
        def summons(tournament: Tournament, say: Words) -> Screen:
            seated = FORMATS[tournament.terms.format].seats_people
            return screens.summons(tournament, bouts, say) if seated else screens.call_to_play(tournament, say)

        try:
            return await self._post(tournament, summons, f"summons {bouts[0].leg} {bouts[0].table_number}")
        except CallFailed as failed:
            now = self._bot.services.now()
            if failed.kind is not Failure.FORBIDDEN or now < self._refused_at.setdefault(tournament.id, now) + _HELD_UP:
                raise
            return 0

    async def open_thread(self, tournament: Tournament, bout: Bout, summons_id: int) -> int:
        if summons_id and self._may_open_threads(tournament.place.channel_id):
            name = words(tournament.place.language)("tournament.thread", round=bout.leg, table=bout.table_number)
            try:
                return await self._calls.open_thread(tournament.place.channel_id, summons_id, name)
            except CallFailed as failed:
                if failed.kind is Failure.CHANNEL_GONE:
                    raise
                log.warning(
                    "Tournament %d: table %d plays in the channel (%s)", tournament.id, bout.table_number, failed
                )
        return tournament.place.channel_id

    async def name_winners(self, tournament: Tournament) -> None:
        await self._post(tournament, screens.winner, "winners")
        crowned = tournament.winners and tournament.crowns
        if crowned and (problem := await self._role.obstacle_in(tournament.place.guild_id)):
            await self._post(tournament, lambda _event, say: Screen(say(problem)), "role")

    async def _post(self, tournament: Tournament, draw: Callable[[Tournament, Words], Screen], name: str) -> int:
        post = partial(self._calls.post, tournament.place.channel_id, name=f"{tournament.id} {name}")
        return await _sent(tournament, draw, post)

    def _may_open_threads(self, channel_id: int) -> bool:
        channel = self._bot.get_channel(channel_id)
        if not isinstance(channel, discord.TextChannel):
            return channel is None  # if it is not cached, try, and let Discord refuse
        granted = channel.permissions_for(channel.guild.me)
        return granted.create_public_threads and granted.send_messages_in_threads


async def _sent(
    tournament: Tournament, draw: Callable[[Tournament, Words], Screen], send: Callable[[Screen], Awaitable[int]]
) -> int:
    """The message's id, or 0 if Discord will never take it. A failure that may pass is raised."""
    try:
        return await send(draw(tournament, words(tournament.place.language)))
    except CallFailed as failed:
        if failed.kind in (Failure.TRANSIENT, Failure.FORBIDDEN, Failure.CHANNEL_GONE):
            raise
        if failed.kind is Failure.AUTOMOD and (tournament.names or tournament.terms.name):
            return await _sent(replace(tournament, terms=tournament.terms._replace(name=None), names=()), draw, send)
        log.warning("Tournament %d: Discord rejected a message (%s)", tournament.id, failed)
        return 0
