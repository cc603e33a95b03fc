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
from cogs.delivery.tables.channel import SILENCE, PossibleBoard, TableChannel
from cogs.screens.common.parts import Screen
from db.errors import StorageUnavailable

#: In a reply-only chat, a board is replaced this many seconds before its token expires, while it can still be deleted.
_RENEW_WITHIN: Final = 180
#: The bot cannot see a reply-only chat, so at a game's end it assumes that a board this many seconds old is buried.
_LIKELY_BURIED: Final = 120
#: How many times in a row a refused board is tried again with no move to prompt it.
_MOST_REFUSALS: Final = 6
_PURPOSE: Final = "board"


class PublicBoard:
    def __init__(self, channel: TableChannel) -> None:
        self._channel = channel
        self._round = channel.table.position.round
        #: AutoMod blocked the board, so players' names are left out.
        self._nameless = False
        self._answering = 0
        self._refusals = 0
        self._wanted_anew = False
        self._last_try_left = True
        #: The finished game's board message has been reused for another game or screen, and must not be redrawn.
        self._given_up = False

    @property
    def settled(self) -> bool:
        """Whether the board shows the latest table, or cannot be updated until somebody clicks."""
        channel = self._channel
        out_of_reach = channel.silenced or not (channel.reaches(channel.board) or self._can_post)
        return not self._answering and (self._given_up or out_of_reach or channel.board.shown >= channel.table.version)

    @property
    def _can_post(self) -> bool:
        return self._channel.can_post and not self._in_place

    @property
    def _in_place(self) -> bool:
        """Whether a finished game's board is being corrected, which is not worth a new message."""
        return self._channel.table.round is not None and self._channel.table.play.revised

    def take_back(self) -> None:
        self._given_up = False

    async def buried(self) -> bool:
        channel = self._channel
        if channel.board.message_id is not None and channel.inherited and not channel.table.place.tokens_only:
            await channel.context.chat.recall(channel.table.place.channel_id, channel.context.calls)
        return channel.board.message_id is None or channel.context.chat.buries(
            channel.table.place.channel_id, channel.board.message_id
        )

    async def out_of_sight(self) -> bool:
        """Whether a person who asks for the game should be given a new board."""
        return self._channel.silenced or not self._channel.reaches(self._channel.board) or await self.buried()

    def adopt(self, handle: MessageHandle) -> None:
        """Make a message the game's board, and queue the previous board for deletion."""
        channel = self._channel
        if channel.board.message_id != handle.message_id:
            channel.discard(channel.board)
        channel.board, self._round, self._wanted_anew, self._given_up = (
            handle,
            channel.table.position.round,
            False,
            False,
        )
        channel.had_board = True
        channel.answers = [one for one in channel.answers if one.handle.interaction is not handle.interaction]
        channel.speak_again()

    def move(self) -> None:
        """Have the next sync post a new board."""
        self._wanted_anew, self._channel.board.shown = True, -1
        self._channel.speak_again()

    def give_up(self) -> None:
        self._given_up = self._channel.table.ending is not None

    @asynccontextmanager
    async def answering(self, handle: MessageHandle | None, after: int) -> AsyncIterator[None]:
        """Wrap an answer that shows the board. With a `handle` it is a new one, and no crash may lead to a second."""
        self._answering += 1
        try:
            if handle:
                self._channel.answers.append(PossibleBoard(handle, after))
                with suppress(StorageUnavailable):  # at worst, a crash in the next moment would duplicate the board
                    await self._channel.save()
            yield
        finally:
            self._answering -= 1

    async def sync(self) -> float | None:
        channel = self._channel
        if self._answering or self._given_up:
            return None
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
        refused = channel.silenced and not channel.gone and channel.board.shown < channel.table.version
        self._refusals = self._refusals + 1 if refused else 0
        return SILENCE + 1 if 0 < self._refusals <= _MOST_REFUSALS else None

    async def _post_result_in_parent(self) -> None:
        """If the game was played in its own thread, post its result in the parent channel."""
        channel, table = self._channel, self._channel.table
        if not (table.ending and table.place.parent_id) or channel.gone or table.place.tokens_only:
            return
        try:
            if not channel.reported:
                posted = await channel.post("report", await self.screen(table), table.place.parent_id)
                channel.report_id = posted.message_id
            elif channel.report_id and self._in_place:
                await channel.context.calls.edit(table.place.parent_id, channel.report_id, await self.screen(table))
        except CallFailed as failed:
            if failed.kind in (Failure.TRANSIENT, Failure.BAD_EMOJI):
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
                if failed.kind is Failure.TRANSIENT:
                    raise
            channel.answers = [other for other in channel.answers if other.handle is not handle]

    async def _draw(self, table: Table, handle: MessageHandle) -> None:
        channel = self._channel
        if await self._needs_posting(table, handle):
            # A repeated post may give back the message of an earlier try, which shows an earlier table.
            shown = -1 if _PURPOSE in channel.unsure else table.version
            try:
                self.adopt(replace(await channel.post(_PURPOSE, await self.screen(table)), shown=shown))
                return
            except CallFailed as failed:
                # Posting needs a permission that editing does not, so fall back to editing the existing board.
                if failed.kind not in (Failure.FORBIDDEN, Failure.EXPIRED) or not channel.reaches(handle):
                    raise
        self._round, self._wanted_anew = table.position.round, False
        await channel.edit(handle, await self.screen(table))
        handle.shown = table.version

    async def _needs_posting(self, table: Table, handle: MessageHandle) -> bool:
        channel = self._channel
        if not self._can_post:
            return False
        if self._wanted_anew or _PURPOSE in channel.unsure or not channel.reaches(handle):
            return True
        if table.place.tokens_only and handle.expires_at < channel.now() + _RENEW_WITHIN < channel.can_post_until:
            return True
        result = table.ending is not None and table.round is not None and not table.against_cpus
        if result and table.place.tokens_only:
            return channel.now() > snowflake_time(handle.message_id or 0).timestamp() + _LIKELY_BURIED
        return (result or table.position.round > self._round) and await self.buried()

    async def screen(self, table: Table) -> Screen:
        if self._nameless:
            table = replace(table, seats=tuple(replace(seat, name=None) for seat in table.seats))
        screen = await self._channel.context.pages.board(table)
        if self._channel.had_board and (screen.pings or screen.also_pings or screen.pings_roles):
            screen = Screen(screen.content, screen.embed, screen.view, screen.attachment)
        return screen if self._channel.pictures else without_picture(screen)

    def _recover(self, failed: CallFailed, handle: MessageHandle) -> None:
        kind, channel = failed.kind, self._channel
        if kind in (Failure.TRANSIENT, Failure.CHANNEL_GONE):
            raise failed
        if kind is Failure.BAD_EMOJI:
            return
        if kind is Failure.AUTOMOD and not self._nameless:
            self._nameless = True
        elif kind in (Failure.MESSAGE_GONE, Failure.FROZEN) and handle.message_id is not None:
            if handle is channel.board:
                if kind is Failure.FROZEN and not self._in_place:
                    channel.discard(handle)
                channel.board = MessageHandle()
        elif kind is Failure.EXPIRED and (handle.interaction or channel.table.place.tokens_only):
            handle.interaction = None
        else:
            self._wanted_anew = False
            channel.fall_silent(failed)
