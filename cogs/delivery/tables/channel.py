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
from bot.tables.table import Table
from cogs.delivery.calls import DiscordCalls, MessageHandle
from cogs.delivery.channel_access import ChannelAccess
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.tables.chat import ChatCounter
from cogs.screens.common.cards import Suits
from cogs.screens.common.parts import Screen

log = logging.getLogger(__name__)

#: Seconds for which a channel that refused the bot is left alone.
SILENCE: Final = 600


@dataclass(frozen=True, slots=True)
class DeliveryContext:
    """The shared objects that every table's messages are sent with."""

    services: Services
    calls: DiscordCalls
    suits: Suits
    chat: ChatCounter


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
        self.board = MessageHandle(table.board_id)
        self.ping = MessageHandle(table.ping_id)
        self.pinged = table.pinged
        notes = json.loads(table.delivery or "{}")
        #: The result of a game played in its own thread has been posted in the parent channel.
        self.reported: bool = notes.get("reported", False)
        self.pictures: bool = not notes.get("no_pictures")
        self.answers = [
            PossibleBoard(
                MessageHandle(None, context.calls.revive(token, table.channel_id), expires_at, original=True), after
            )
            for token, expires_at, after in notes.get("answers", ())
        ]
        #: The nonce of each post whose outcome is unknown, by what the post was for.
        self.unsure: dict[str, str] = notes.get("unsure", {})
        self._discarded = [MessageHandle(message_id) for message_id in notes.get("discarded", ())]
        self._deleting: list[MessageHandle] = []
        #: The latest click's token. In a reply-only chat, its follow-ups are the only way to post.
        self._latest_click = MessageHandle()
        self._silent_until = 0.0
        self.gone = False
        self._saved = (table.board_id, table.ping_id, table.pinged, table.delivery)
        self._saving = asyncio.Lock()
        self.table = table

    @property
    def table(self) -> Table:
        return self._table

    @table.setter
    def table(self, table: Table) -> None:
        self._table = table
        # A board no newer than the thread is the lobby in the parent channel. Forget it, and leave it there.
        if table.parent_id and self.board.message_id and self.board.message_id <= table.channel_id:
            self.board, self.answers, self._discarded = MessageHandle(), [], []

    @property
    def silenced(self) -> bool:
        return time.monotonic() < self._silent_until

    @property
    def can_post(self) -> bool:
        # Keep one follow-up in reserve, since the person who clicked may still be owed their hand.
        can_follow_up = self._latest_click.token(self.now()) is not None and self._latest_click.follow_ups_left > 1
        return not self.silenced and (can_follow_up or not self.table.tokens_only)

    @property
    def can_post_until(self) -> float:
        return (self._latest_click.expires_at if self.table.tokens_only else math.inf) if self.can_post else 0

    @property
    def tidy(self) -> bool:
        """Whether no post has an unknown outcome and no message is waiting to be deleted."""
        return not (self.answers or self.unsure or self._discarded)

    def reaches(self, handle: MessageHandle) -> bool:
        """Whether a message can be edited or deleted."""
        return handle.message_id is not None and (not self.table.tokens_only or bool(handle.token(self.now())))

    def visited(self, access: ChannelAccess, handle: MessageHandle | None) -> None:
        """Learn from a request what the bot can do in the channel. `handle` has its token, if it was answered."""
        if access.channel_id == self.table.channel_id and not access.private_only:
            self.pictures = access.can_upload
            if handle and self.table.tokens_only and access.shows_board:
                self._latest_click = handle

    def fall_silent(self, failed: CallFailed) -> None:
        log.warning("Game %d: its channel refused a message (%s); play goes on in private", self.table.id, failed)
        self._silent_until = time.monotonic() + SILENCE

    def speak_again(self) -> None:
        self._silent_until = math.inf if self.gone else 0

    def go_dark(self) -> None:
        self.gone, self._silent_until = True, math.inf
        self.answers, self.unsure, self._discarded = [], {}, []

    async def post(self, purpose: str, screen: Screen, channel_id: int | None = None) -> MessageHandle:
        """Post one message for `purpose`, even across retries. The caller must store the handle, then call `save`."""
        if self.table.tokens_only:
            return await self._follow_up(screen)
        nonce = self.unsure.setdefault(purpose, secrets.token_hex(8))
        await self.save()
        try:
            message_id = await self.context.calls.post(channel_id or self.table.channel_id, screen, nonce)
        except CallFailed as failed:
            if failed.kind is not Failure.PASSING:
                self.unsure.pop(purpose, None)
            raise
        self.unsure.pop(purpose, None)
        return MessageHandle(message_id)

    async def _follow_up(self, screen: Screen) -> MessageHandle:
        click = self._latest_click
        try:
            if (token := click.token(self.now())) is None:
                raise CallFailed(Failure.EXPIRED, "the token is too old")
            return MessageHandle(
                await self.context.calls.follow_up(token, screen, private=False), token, click.expires_at
            )
        except CallFailed as failed:
            if failed.kind is Failure.EXPIRED:
                click.interaction = None
            raise

    async def edit(self, handle: MessageHandle, screen: Screen) -> None:
        calls, message_id = self.context.calls, handle.message_id or 0
        token = handle.token(self.now())
        if token is None and self.table.tokens_only:
            raise CallFailed(Failure.EXPIRED, "the token is too old")
        with calls.edits.making(message_id):
            if token:
                await calls.edit_by_token(token, handle, screen)
            else:
                await calls.edit(self.table.channel_id, message_id, screen)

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
                await self.context.calls.delete(self.table.channel_id, handle)
        except CallFailed as failed:
            if failed.kind is Failure.PASSING:
                raise
            if failed.kind is Failure.EXPIRED and handle.interaction:
                handle.interaction = None
                return await self._delete(handle)
            return failed.kind is not Failure.FROZEN
        return True

    async def save(self) -> None:
        async with self._saving:
            while (state := (self.board.message_id, self.ping.message_id, self.pinged, self._notes())) != self._saved:
                await self.context.services.boards.set_messages(self.table.id, *state, unfinished=not self.tidy)
                self._saved = state

    def _notes(self) -> str | None:
        notes: dict[str, Any] = {
            "answers": [
                (handle.interaction.token, handle.expires_at, after)
                for handle, after in self.answers
                if handle.interaction
            ],
            "unsure": self.unsure,
            "discarded": [handle.message_id for handle in self._discarded],
            "reported": self.reported,
            "no_pictures": not self.pictures,
        }
        notes = {name: note for name, note in notes.items() if note}
        return json.dumps(notes) if notes else None
