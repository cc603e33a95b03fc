"""Keeping a tournament's one public notice up to date, reminding its entrants, and announcing the winner."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.tournaments import transitions
from bot.tournaments.service import Tournaments
from bot.tournaments.tournament import State, Tournament
from cogs.delivery.calls import DiscordCalls
from cogs.delivery.failures import CallFailed, Failure
from cogs.screens import tournaments as screens
from cogs.wording import words

log = logging.getLogger(__name__)


class TournamentNotices:
    def __init__(
        self,
        calls: DiscordCalls,
        tournaments: Tournaments,
        crown: Callable[[Tournament], Awaitable[None]],
    ) -> None:
        """`crown` is called once the winner has been announced."""
        self._crown = crown
        self._calls = calls
        self._tournaments = tournaments

    async def draw(self, event: Tournament) -> None:
        """Update the notice, and announce any winner. Raises CallFailed if it is worth trying again."""
        await self._attempt(self._keep_notice, event)
        # The winner gets a new message, as the notice is far up by then. If the notice was just reposted, `draw` runs
        # again for that change, so announce the winner then.
        if event.state is State.FINISHED and (await self._tournaments.get(event.id)).notice_id == event.notice_id:
            await self._attempt(self._name_winner, event)
            await self._crown(event)
        await self._tournaments.mark_shown(event)

    async def remind(self, event: Tournament) -> None:
        """Ping the entrants before the start. Raises CallFailed if it is worth trying again."""
        await self._attempt(self._post_reminder, event)

    async def _attempt(self, show: Callable[[Tournament], Awaitable[None]], event: Tournament) -> None:
        try:
            await show(event)
        except CallFailed as failed:
            if failed.kind is Failure.PASSING:
                raise
            if failed.kind is Failure.AUTOMOD and (event.names or event.name):
                await self._attempt(show, replace(event, names=(), name=None))
            elif failed.kind is Failure.CHANNEL_GONE:
                await self._tournaments.change(event.id, transitions.call_off)
            else:
                log.warning("Tournament %d: its channel refused a message (%s)", event.id, failed)

    async def _keep_notice(self, event: Tournament) -> None:
        screen, old_id = screens.notice(event, words(event.language)), event.notice_id
        nonce, frozen = f"t{event.id}.{old_id or 0}"[-25:], False
        if old_id:
            try:
                await self._calls.edit(event.channel_id, old_id, screen)
                return
            except CallFailed as failed:
                if not (frozen := failed.kind is Failure.FROZEN) and failed.kind is not Failure.MESSAGE_GONE:
                    raise
        if old_id and frozen:
            notice_id = await self._calls.post_in_place_of(event.channel_id, old_id, screen, nonce)
        else:
            notice_id = await self._calls.post(event.channel_id, screen, nonce)
        await self._tournaments.change(event.id, lambda latest: replace(latest, notice_id=notice_id))

    async def _post_reminder(self, event: Tournament) -> None:
        nonce = f"t{event.id}.r{round(event.due_at or 0)}"[-25:]
        await self._calls.post(event.channel_id, screens.reminder(event, words(event.language)), nonce)

    async def _name_winner(self, event: Tournament) -> None:
        await self._calls.post(event.channel_id, screens.winner(event, words(event.language)), f"t{event.id}.won")
