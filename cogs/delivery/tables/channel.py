"""Posting, editing and deleting a game's public messages, and recording them so that a crash loses track of none."""

import asyncio
import json
import logging
import math
import secrets
import time
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from bot.services import Services
from bot.tables.boards import Messages
from bot.tables.table import Table
from cogs.delivery.calls import DiscordCalls, MessageHandle
from cogs.delivery.channel_access import ChannelAccess
from cogs.delivery.departed_members import DepartedMembers
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.tables.chat import ChatCounter
from cogs.pages import Pages
from cogs.screens.common.parts import Screen

log = logging.getLogger(__name__)

#: Seconds for which a channel that refused the bot is left alone.
SILENCE: Final = 600


@dataclass(frozen=True, slots=True)
class DeliveryContext:
    """The shared objects that every table's messages are sent with."""

    services: Services
    calls: DiscordCalls
    pages: Pages
    chat: ChatCounter
    members: DepartedMembers


class PossibleBoard(NamedTuple):
    """An interaction whose answer may have become a board, though Discord has not confirmed it."""

    handle: MessageHandle
    #: The board's message id must be above this. After a deferral, `@original` may be the clicked message instead.
    after: int


class TableChannel:
    """A game's public messages. Each is recorded in the database before it is sent, until it is known to be gone."""

    def __init__(self, table: Table, context: DeliveryContext) -> None:
        self._table = table
        self.context = context
        self.now = context.services.now
        self.board = MessageHandle()
        self.ping = MessageHandle()
        #: The turn that the ping is for.
        self.pinged: str | None = None
        #: A board has been sent. Only the first may ping the people whom it invites.
        self.had_board = False
        #: The board was posted before this object was made, perhaps before a restart.
        self.inherited = False
        #: The result of a game played in its own thread has been posted in the parent channel.
        self.reported = False
        self.report_id: int | None = None
        #: Those who asked to hear of open tables have been told of this one.
        self.alerted = False
        #: Whether the bot may upload here, or None until that is known.
        self.pictures: bool | None = None
        self.answers: list[PossibleBoard] = []
        #: The name of each post whose outcome is unknown, by what the post was for.
        self.unsure: dict[str, str] = {}
        self._discarded: list[MessageHandle] = []
        self._deleting: list[MessageHandle] = []
        #: The latest click's token. In a reply-only chat, its follow-ups are the only way to post.
        self._latest_click = MessageHandle()
        self._silent_until = 0.0
        self.gone = False
        self._saved: Messages | None = None
        self._saving = asyncio.Lock()

    async def load(self) -> None:
        """Read what is stored about the game's messages, once. Call this before using the board or the ping."""
        stored = self._saved or await self.context.services.boards.messages(self.table.id)
        if self._saved is not None:  # another task may have read them meanwhile
            return
        notes, self._saved = json.loads(stored.delivery or "{}"), stored
        self.board, self.ping = MessageHandle(stored.board_id), MessageHandle(stored.ping_id)
        self.had_board = self.inherited = stored.board_id is not None
        self.pinged, self.reported, self.report_id = stored.pinged, notes.get("reported", False), notes.get("report_id")
        self.alerted = notes.get("alerted", False)
        self.pictures = not notes.get("no_pictures") if self.pictures is None else self.pictures
        if not self.gone:
            self.unsure = notes.get("unsure", {})
            self._discarded = [MessageHandle(message_id) for message_id in notes.get("discarded", ())]
            for token, expires_at, after in notes.get("answers", ()):
                interaction = self.context.calls.revive(token, self.table.place.channel_id)
                self.answers.append(PossibleBoard(MessageHandle(None, interaction, expires_at, original=True), after))
        self.table = self._table

    @property
    def table(self) -> Table:
        return self._table

    @table.setter
    def table(self, table: Table) -> None:
        if self.gone and table.place.channel_id != self._table.place.channel_id:
            self.gone, self.board, self.ping, self.pinged = False, MessageHandle(), MessageHandle(), None
            self.speak_again()
        self._table = table
        # A board no newer than the thread is the lobby in the parent channel. Forget it, and leave it there.
        if table.place.parent_id and self.board.message_id and self.board.message_id <= table.place.channel_id:
            self.board, self.answers, self._discarded = MessageHandle(), [], []

    @property
    def silenced(self) -> bool:
        return time.monotonic() < self._silent_until

    @property
    def can_post(self) -> bool:
        # Keep one follow-up in reserve, since the person who clicked may still be owed their hand.
        can_follow_up = self._latest_click.token(self.now()) is not None and self._latest_click.follow_ups_left > 1
        return not self.silenced and (can_follow_up or not self.table.place.tokens_only)

    @property
    def can_post_until(self) -> float:
        return (self._latest_click.expires_at if self.table.place.tokens_only else math.inf) if self.can_post else 0

    @property
    def tidy(self) -> bool:
        """Whether no post has an unknown outcome and no message is waiting to be deleted."""
        return not (self.answers or self.unsure or self._discarded)

    def reaches(self, handle: MessageHandle) -> bool:
        """Whether a message can be edited or deleted."""
        return handle.message_id is not None and (not self.table.place.tokens_only or bool(handle.token(self.now())))

    def visited(self, access: ChannelAccess, handle: MessageHandle | None) -> None:
        """Learn from a request what the bot can do in the channel. `handle` has its token, if it was answered."""
        if access.channel_id == self.table.place.channel_id and not access.private_only:
            self.pictures = access.can_upload
            if handle and self.table.place.tokens_only and access.shows_board:
                self._latest_click = handle

    def fall_silent(self, failed: CallFailed) -> None:
        log.warning("Game %d: its channel refused a message (%s); play goes on in private", self.table.id, failed)
        self._silent_until = time.monotonic() + SILENCE

    def speak_again(self) -> None:
        self._silent_until = math.inf if self.gone else 0

    def mark_gone(self) -> None:
        """Make no more calls in the channel, because it is deleted or the bot has left its server."""
        self.gone, self._silent_until = True, math.inf
        self.answers, self.unsure, self._discarded = [], {}, []

    async def post(self, purpose: str, screen: Screen, channel_id: int | None = None) -> MessageHandle:
        """Post one message for `purpose`, even across retries. The caller must store the handle, then call `save`."""
        if self.table.place.tokens_only:
            return await self._follow_up(screen)
        name = self.unsure.setdefault(purpose, secrets.token_hex(8))
        await self.save()
        try:
            message_id = await self.context.calls.post(channel_id or self.table.place.channel_id, screen, name)
        except CallFailed as failed:
            if failed.kind is not Failure.TRANSIENT:
                self.unsure.pop(purpose, None)
            raise
        self.unsure.pop(purpose, None)
        return MessageHandle(message_id)

    async def _follow_up(self, screen: Screen) -> MessageHandle:
        click = self._latest_click
        try:
            if (token := click.token(self.now())) is None:
                raise CallFailed(Failure.EXPIRED, "the token is too old")
            message_id = await self.context.calls.follow_up(token, screen, private=False)
            return MessageHandle(message_id, token, click.expires_at)
        except CallFailed as failed:
            if failed.kind is Failure.EXPIRED:
                click.interaction = None
            raise

    async def edit(self, handle: MessageHandle, screen: Screen) -> None:
        calls, message_id = self.context.calls, handle.message_id or 0
        token = handle.token(self.now())
        if token is None and self.table.place.tokens_only:
            raise CallFailed(Failure.EXPIRED, "the token is too old")
        with calls.edits.making(message_id):
            if token:
                await calls.edit_by_token(token, handle, screen)
            else:
                await calls.edit(self.table.place.channel_id, message_id, screen)

    def discard(self, handle: MessageHandle) -> None:
        if self.reaches(handle) and not self.gone:
            self._discarded.append(handle)

    async def clear_away(self) -> None:
        """Delete old boards and pings. In an archived thread this must wait until a new message unarchives it."""
        for handle in list(self._discarded):
            # The board's sync and the ping's sync can both be in this loop at once.
            if handle in self._discarded and handle not in self._deleting and not self.silenced:
                self._deleting.append(handle)
                try:
                    if await self._delete(handle) and handle in self._discarded:
                        self._discarded.remove(handle)
                finally:
                    self._deleting.remove(handle)

    async def _delete(self, handle: MessageHandle) -> bool:
        """Returns False if the deletion should be tried again later."""
        try:
            if self.reaches(handle):
                await self.context.calls.delete(self.table.place.channel_id, handle)
        except CallFailed as failed:
            if failed.kind is Failure.TRANSIENT:
                raise
            if failed.kind is Failure.EXPIRED and handle.interaction:
                handle.interaction = None
                return await self._delete(handle)
            return failed.kind is not Failure.FROZEN
        return True

    async def save(self) -> None:
        async with self._saving:
            while (
                state := Messages(self.board.message_id, self.ping.message_id, self.pinged, self._notes())
            ) != self._saved:
                unfinished = {} if self.tidy else {"stale": True}
                await self.context.services.boards.set_messages(self.table.id, **state._asdict(), **unfinished)
                self._saved = state

    def _notes(self) -> str | None:
        answers = [(one.interaction.token, one.expires_at, after) for one, after in self.answers if one.interaction]
        notes: dict[str, Any] = {
            "answers": answers,
            "unsure": self.unsure,
            "discarded": [handle.message_id for handle in self._discarded],
            "reported": self.reported,
            "report_id": self.report_id,
            "alerted": self.alerted,
            "no_pictures": not self.pictures,
        }
        notes = {name: note for name, note in notes.items() if note}
        return json.dumps(notes) if notes else None
