"""Answering one interaction, within Discord's three seconds."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Final

import discord

from cogs.delivery.calls import TOKEN_LIFE, CallFailed, Calls, Failure, Surface, for_editing, for_sending
from cogs.screens.parts import Screen

#: If no answer is ready by now, ask Discord to wait. The rest of the three seconds is for the network.
DEFER_AFTER: Final = 1.7

_Response = discord.InteractionCallbackResponse[Any]


class Reply:
    """Each method sends a screen, whether or not the interaction has been answered or deferred already."""

    def __init__(self, interaction: discord.Interaction, calls: Calls, now: float, *, public: bool) -> None:
        self._interaction = interaction
        self._calls = calls
        self._expires_at = now + TOKEN_LIFE
        #: A deferred command must say at once whether its answer will be public.
        self._expect_public = public
        self._answered = False
        self._deferral: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._start_deferring)

    def close(self) -> None:
        self._timer.cancel()
        # The interaction is kept for its token, and the clicked message is most of its size.
        self._interaction.message = None
        with suppress(AttributeError):
            del self._interaction._cs_response  # type: ignore[attr-defined]  # a cycle, which would outlive it

    def line(self, message_id: int | None = None, *, original: bool = False) -> Surface:
        """A way to reach this person, or one message, for as long as the token lasts."""
        return Surface(message_id, self._interaction, self._expires_at, original)

    async def private(self, screen: Screen | str) -> Surface:
        return await self._send(Screen(screen) if isinstance(screen, str) else screen, private=True)

    async def public(self, screen: Screen) -> Surface:
        return await self._send(screen, private=False)

    async def replace(self, screen: Screen) -> Surface:
        """Show a private screen in place of the private one that was clicked, or else as a new message."""
        source = self._interaction.message
        if source and source.flags.ephemeral and source.flags.components_v2 == screen.is_layout and not self._answered:
            return await self.update(screen)
        return await self.private(screen)

    async def update(self, screen: Screen) -> Surface:
        """Edit the message that was clicked, public or not."""
        source = self._interaction.message
        surface = self.line(source.id if source else None, original=True)
        parts = await for_editing(screen)
        if not await self._respond(lambda: self._interaction.response.edit_message(**parts)):
            await self._calls.edit_by_token(self._interaction, surface, screen)
        return surface

    async def _send(self, screen: Screen, *, private: bool) -> Surface:
        token, first = self._interaction, not self._answered
        parts = await for_sending(screen) if first else {}
        if sent := await self._respond(lambda: token.response.send_message(**parts, ephemeral=private)):
            return self.line(sent.message_id, original=True)
        if not (first and self._deferral and self._interaction.message is None):
            return self.line(await self._calls.follow_up(token, screen, private=private))
        thinking = self.line(original=True)
        if private != self._expect_public:
            return self.line(await self._calls.edit_by_token(token, thinking, screen), original=True)
        # A follow-up would fill the "thinking" message, and take on its audience. So fill it first.
        await self._calls.edit_by_token(token, thinking, Screen("…"))
        surface = self.line(await self._calls.follow_up(token, screen, private=private))
        with suppress(CallFailed):
            await self._calls.delete(0, thinking)
        return surface

    async def _respond(self, call: Callable[[], Awaitable[_Response | None]]) -> _Response | None:
        """Make the one initial response, or return None if it has been made or deferred already."""
        self._timer.cancel()
        first, self._answered = not self._answered, True
        if self._deferral:
            await self._deferral
        elif first:
            try:
                return await self._calls.make(call())
            except CallFailed as failed:
                if failed.kind is not Failure.ANSWERED:
                    self._answered = False  # an apology may still get through
                    raise
        return None

    def _start_deferring(self) -> None:
        self._deferral = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        with suppress(CallFailed):
            await self._calls.make(self._interaction.response.defer(ephemeral=not self._expect_public))
