"""Answering one interaction, within Discord's three seconds."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, Final, TypeVar

import discord

from bot.errors import Refused
from bot.internals import unparsed
from cogs.delivery.calls import TOKEN_LIFE, DiscordCalls, MessageHandle, for_editing, for_sending
from cogs.delivery.failures import CallFailed, Failure, tolerating
from cogs.delivery.pictures import has_picture, without_picture
from cogs.screens.common.parts import Screen

#: Seconds after which an unanswered interaction is deferred. The rest of the three seconds is for the network.
DEFER_AFTER: Final = 1.7
#: An answer with an upload may take until the time to defer, but gets at least this many seconds.
_LEAST_FOR_UPLOAD: Final = 0.4

_T = TypeVar("_T")
_Respond = Callable[[Screen], Awaitable[discord.InteractionCallbackResponse[Any] | None]]


class Reply:
    """Sends screens in answer to one interaction, whether or not it has been answered or deferred already."""

    def __init__(
        self,
        interaction: discord.Interaction,
        calls: DiscordCalls,
        now: float,
        *,
        public: bool,
        late: float,
        can_upload: bool,
    ) -> None:
        """`late` is how many of the three seconds had gone when the interaction arrived."""
        self._interaction = interaction
        self._calls = calls
        self._expires_at = now + TOKEN_LIFE
        #: A deferred command must say at once whether its answer will be public.
        self._expect_public = public
        self._can_upload = can_upload
        #: Whether a screen has reached the person.
        self.shown = False
        self._acknowledged = False
        self._keep_clicked = False
        #: A deferred command's "thinking" message is waiting to be filled.
        self._thinking = False
        self._deferral: asyncio.Task[None] | None = None
        self._loop = asyncio.get_running_loop()
        self._defer_at = self._loop.time() + DEFER_AFTER - late
        self._timer = self._loop.call_later(max(DEFER_AFTER - late, 0), self._start_deferring)

    @property
    def can_lead_in_public(self) -> bool:
        """Whether `public` would now make the interaction's original response, which can be read back."""
        return self._expect_public if self._thinking else not self._acknowledged

    def expect_private(self) -> None:
        """Note that the answer will be private, so that a "thinking" message not yet sent is private too."""
        if not self._acknowledged:
            self._expect_public = False

    def keep_clicked(self) -> None:
        """Leave the clicked message as it is, since it is still of use: `replace` will send a new one."""
        self._keep_clicked = True

    def close(self) -> None:
        self._timer.cancel()
        # Handles keep the interaction for its token, and have no use for the clicked message.
        self._interaction.message = None

    def handle(self, message_id: int | None = None, *, original: bool = False) -> MessageHandle:
        """A handle with this interaction's token. Without a message id, it can send the person a new message."""
        return MessageHandle(message_id, self._interaction, self._expires_at, original)

    async def private(self, screen: Screen | str) -> MessageHandle:
        return await self._send(Screen(screen) if isinstance(screen, str) else screen, private=True)

    async def public(self, screen: Screen) -> MessageHandle:
        return await self._send(screen, private=False)

    async def replace(self, screen: Screen) -> MessageHandle:
        """Show a private screen in place of the clicked message if that is private too, or else as a new message."""
        source = None if self._keep_clicked else self._interaction.message
        if source and source.flags.ephemeral and source.flags.components_v2 == screen.is_layout and not self.shown:
            with tolerating(Failure.MESSAGE_GONE, Failure.FROZEN):
                return await self.update(screen)
        return await self.private(screen)

    async def update(self, screen: Screen) -> MessageHandle:
        """Edit the message that was clicked, public or not."""
        token, calls, screen = self._interaction, self._calls, self._fitted(screen)
        message_id = token.message.id if token.message else 0

        async def respond(screen: Screen) -> None:
            await unparsed.update(token, await for_editing(screen))

        def edit() -> Awaitable[int]:
            return calls.edit_by_token(token, self.handle(message_id or None, original=True), screen)

        with calls.edits.making(message_id) as number:
            handle = await self._respond(screen, respond)
            if handle is None:
                await twice(edit)
                handle = self.handle(original=True)
            handle.message_id, handle.in_place = message_id or None, True
            handle.superseded = not calls.edits.cover(message_id, number, edit)
        self.shown = True
        return handle

    async def form(self, form: discord.ui.Modal) -> None:
        """Discord takes a form only as the first answer, so one that comes after a deferral is refused as busy."""
        self._timer.cancel()
        if self._acknowledged:
            raise Refused("busy")
        await self._calls.make(self._interaction.response.send_modal(form))
        self._acknowledged = self.shown = True

    def _fitted(self, screen: Screen) -> Screen:
        return screen if self._can_upload else without_picture(screen)

    async def _send(self, screen: Screen, *, private: bool) -> MessageHandle:
        token, screen = self._interaction, self._fitted(screen)

        async def respond(screen: Screen) -> discord.InteractionCallbackResponse[Any]:
            return await token.response.send_message(**await for_sending(screen), ephemeral=private)

        try:
            handle = await self._respond(screen, respond) or await self._send_later(screen, private=private)
        except CallFailed as failed:
            if screen.attachment and failed.kind is Failure.NO_UPLOADS:
                raise Refused("uploads_limited") from failed
            if screen.attachment and failed.kind is Failure.FORBIDDEN and not self._can_upload:
                raise Refused("cannot_attach") from failed
            raise
        self.shown = True
        return handle

    async def _send_later(self, screen: Screen, *, private: bool) -> MessageHandle:
        if self._thinking and private != self._expect_public:
            return await self._fill(screen)
        # A follow-up would replace the "thinking" message and inherit its visibility, so use that up first.
        filler = await self._fill(Screen("…")) if self._thinking else None
        follow_up = partial(self._calls.follow_up, self._interaction, screen, private=private)
        try:
            # Only a private follow-up is retried: nobody else sees a duplicate, and the later copy is kept up to date.
            return self.handle(await (twice(follow_up) if private else follow_up()))
        finally:
            if filler:
                with suppress(CallFailed):
                    await twice(lambda: self._calls.delete(0, filler))

    async def _fill(self, screen: Screen) -> MessageHandle:
        handle = self.handle(original=True)
        handle.message_id = await twice(lambda: self._calls.edit_by_token(self._interaction, handle, screen))
        self._thinking = False
        return handle

    async def _respond(self, screen: Screen, respond: _Respond) -> MessageHandle | None:
        """Make the one initial response, or return None if it has been made or deferred already."""
        self._timer.cancel()
        if self._deferral:
            await asyncio.shield(self._deferral)
        if self._acknowledged:
            return None
        token, seconds = self._interaction, max(self._defer_at - self._loop.time(), _LEAST_FOR_UPLOAD)
        try:
            response = await self._calls.show(token.channel_id, screen, respond, seconds)
        except CallFailed as failed:
            if failed.kind not in (Failure.TRANSIENT, Failure.ANSWERED):
                raise
            return await self._respond_again(screen, respond)
        self._acknowledged = True
        return self.handle(response.message_id if response else None, original=True)

    async def _respond_again(self, screen: Screen, respond: _Respond) -> MessageHandle | None:
        """Retry after a slow or uncertain first try. Discord accepts one initial response, so none is duplicated."""
        hurried, screen = has_picture(screen), without_picture(screen)
        try:
            if screen.attachment:  # a file cannot be left out, so defer to gain time for the upload
                await self._calls.make(self._ask_to_wait())
                self._acknowledged, self._thinking = True, self._interaction.message is None
                return None
            response = await self._calls.make(respond(screen))
            message_id = response.message_id if response else None
        except CallFailed as failed:
            if failed.kind not in (Failure.TRANSIENT, Failure.ANSWERED, Failure.EXPIRED):
                raise
            message_id = (await twice(lambda: self._calls.read_back(self._interaction))).id
        self._acknowledged = True
        handle = self.handle(message_id, original=True)
        handle.hurried = hurried
        return handle

    def _ask_to_wait(self) -> Awaitable[object]:
        return self._interaction.response.defer(ephemeral=not self._expect_public)

    def _start_deferring(self) -> None:
        self._acknowledged, self._thinking = True, self._interaction.message is None
        self._deferral = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        with suppress(CallFailed):
            await twice(lambda: self._calls.make(self._ask_to_wait()))


async def twice(call: Callable[[], Awaitable[_T]], after: Failure = Failure.TRANSIENT) -> _T:
    """Retry once, which must do no harm if both tries take effect. After BAD_EMOJI, screens are drawn in text."""
    with tolerating(after):
        return await call()
    return await call()
