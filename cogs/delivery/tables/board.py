"""Keeping exactly one public board for a game, and keeping it up to date."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Final

from discord.utils import snowflake_time

from bot.tables.table import Table
from cogs.delivery.calls import MessageHandle
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.pictures import without_picture
from cogs.delivery.tables.channel import PossibleBoard, TableChannel
from cogs.screens.common.parts import Screen
from cogs.screens.tables.board import board
from cogs.wording import words
from db.errors import StorageUnavailable

#: In a reply-only chat, a board is replaced this many seconds before its token expires, while it can still be deleted.
_RENEW_WITHIN: Final = 180
#: The bot cannot see a reply-only chat, so at a game's end it assumes that a board this many seconds old is buried.
_LIKELY_BURIED: Final = 120
_PURPOSE: Final = "board"


class PublicBoard:
    def __init__(self, channel: TableChannel) -> None:
        self._channel = channel
        self._round = channel.table.round_number
        #: The board was posted before this object was made, perhaps before a restart.
        self._inherited = channel.table.board_id is not None
        #: No board has been sent yet. Only the first board may ping the people whom it invites.
        self._first = channel.table.board_id is None
        #: AutoMod blocked the board, so players' names are left out.
        self._nameless = False
        self._answering = 0
        self._wanted_anew = False
        self._last_try_left = True
        #: The finished game's board message has been reused for another game or screen, and must not be redrawn.
        self._given_up = False

    @property
    def settled(self) -> bool:
        """Whether the board shows the latest table, or cannot be updated until somebody clicks."""
        channel = self._channel
        out_of_reach = channel.silenced or not (channel.reaches(channel.board) or channel.can_post)
        return not self._answering and (self._given_up or out_of_reach or channel.board.shown >= channel.table.version)

    async def buried(self) -> bool:
        channel = self._channel
        if channel.board.message_id is not None and self._inherited and not channel.table.tokens_only:
            await channel.context.chat.recall(channel.table.channel_id, channel.context.calls)
        return channel.board.message_id is None or channel.context.chat.buries(
            channel.table.channel_id, channel.board.message_id
        )

    async def out_of_sight(self) -> bool:
        """Whether a person who asks for the game should be given a new board."""
        return self._channel.silenced or not self._channel.reaches(self._channel.board) or await self.buried()

    def adopt(self, handle: MessageHandle) -> None:
        """Make a message the game's board, and queue the previous board for deletion."""
        channel = self._channel
        if channel.board.message_id != handle.message_id:
            channel.discard(channel.board)
        channel.board, self._round, self._wanted_anew, self._given_up = handle, channel.table.round_number, False, False
        self._first = False
        channel.answers = [one for one in channel.answers if one.handle.interaction is not handle.interaction]
        channel.speak_again()

    def move(self) -> None:
        """Have the next sync post a new board."""
        self._wanted_anew, self._channel.board.shown = True, -1
        self._channel.speak_again()

    def ping_nobody(self) -> None:
        self._first = False

    def give_up(self) -> None:
        self._given_up = self._channel.table.ending is not None

    @asynccontextmanager
    async def answering(self, handle: MessageHandle, after: int = 0) -> AsyncIterator[None]:
        """Wrap an answer that will become the board, so that no second board is posted, even after a crash."""
        self._answering += 1
        self._channel.answers.append(PossibleBoard(handle, after))
        try:
            with suppress(StorageUnavailable):  # at worst, a crash in the next moment would duplicate the board
                await self._channel.save()
            yield
        finally:
            self._answering -= 1

    async def sync(self) -> None:
        channel = self._channel
        if self._answering or self._given_up:
            return
        if channel.table.ending and self._last_try_left:
            # This is the last chance to show the result, so try once even in a channel that refused the bot.
            self._last_try_left = False
            channel.speak_again()
        await self._find_answers()
        # Go round again after an expired token, a deleted message, a name that AutoMod blocks, or a repeated post.
        for _ in range(5):
            table, handle = channel.table, channel.board
            unsure = _PURPOSE in channel.unsure and not channel.silenced
            if self._answering or (self.settled and not unsure):
                break
            try:
                await self._draw(table, handle)
            except CallFailed as failed:
                self._recover(failed, handle)
        await channel.save()
        await self._post_result_in_parent()
        await channel.clear_away()
        await channel.save()

    async def _post_result_in_parent(self) -> None:
        """If the game was played in its own thread, post its result in the parent channel."""
        channel, table = self._channel, self._channel.table
        if table.ending and table.parent_id and not (channel.reported or channel.gone or table.tokens_only):
            try:
                await channel.post("report", self.screen(table), table.parent_id)
            except CallFailed as failed:
                if failed.kind in (Failure.PASSING, Failure.BAD_EMOJI):
                    raise
            channel.reported = True
            await channel.save()

    async def _find_answers(self) -> None:
        channel = self._channel
        for handle, after in list(channel.answers):
            try:
                if token := handle.token(channel.now()):
                    message = await channel.context.calls.read_back(token)
                    if not message.flags.ephemeral and message.id > after:
                        newest = message.id >= (channel.board.message_id or 0)
                        (self.adopt if newest else channel.discard)(replace(handle, message_id=message.id))
            except CallFailed as failed:
                if failed.kind is Failure.PASSING:
                    raise
            channel.answers = [other for other in channel.answers if other.handle is not handle]

    async def _draw(self, table: Table, handle: MessageHandle) -> None:
        channel = self._channel
        if await self._needs_posting(table, handle):
            # A repeated post may give back the message of an earlier try, which shows an earlier table.
            shown = -1 if _PURPOSE in channel.unsure else table.version
            try:
                self.adopt(replace(await channel.post(_PURPOSE, self.screen(table)), shown=shown))
                return
            except CallFailed as failed:
                # Posting needs a permission that editing does not, so fall back to editing the existing board.
                if failed.kind not in (Failure.FORBIDDEN, Failure.EXPIRED) or not channel.reaches(handle):
                    raise
        self._round, self._wanted_anew = table.round_number, False
        await channel.edit(handle, self.screen(table))
        handle.shown = table.version

    async def _needs_posting(self, table: Table, handle: MessageHandle) -> bool:
        channel = self._channel
        if not channel.can_post:
            return False
        if self._wanted_anew or _PURPOSE in channel.unsure or not channel.reaches(handle):
            return True
        if table.tokens_only and handle.expires_at < channel.now() + _RENEW_WITHIN < channel.can_post_until:
            return True
        result = table.ending is not None and table.round is not None and not table.against_cpus
        if result and table.tokens_only:
            return channel.now() > snowflake_time(handle.message_id or 0).timestamp() + _LIKELY_BURIED
        return (result or table.round_number > self._round) and await self.buried()

    def screen(self, table: Table) -> Screen:
        if self._nameless:
            table = replace(table, seats=tuple(replace(seat, name=None) for seat in table.seats))
        screen = board(table, self._channel.context.suits, words(table.language))
        if not self._first and (screen.pings or screen.also_pings or screen.pings_roles):
            screen = Screen(screen.content, screen.embed, screen.view, screen.attachment)
        return screen if self._channel.pictures else without_picture(screen)

    def _recover(self, failed: CallFailed, handle: MessageHandle) -> None:
        kind, channel = failed.kind, self._channel
        if kind in (Failure.PASSING, Failure.CHANNEL_GONE):
            raise failed
        if kind is Failure.BAD_EMOJI:
            return
        if kind is Failure.AUTOMOD and not self._nameless:
            self._nameless = True
        elif kind in (Failure.MESSAGE_GONE, Failure.FROZEN) and handle.message_id is not None:
            if handle is channel.board:
                if kind is Failure.FROZEN:
                    channel.discard(handle)
                channel.board = MessageHandle()
        elif kind is Failure.EXPIRED and (handle.interaction or channel.table.tokens_only):
            handle.interaction = None
        else:
            self._wanted_anew = False
            channel.fall_silent(failed)
