"""Keeping one public board for a game, and keeping it true."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Final

from discord.utils import snowflake_time

from bot.tables.table import Table
from cogs.delivery.calls import Surface
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.pictures import without_picture
from cogs.delivery.room import Answer, Room
from cogs.screens.board import board
from cogs.screens.parts import Screen
from cogs.wording import words
from db.errors import StorageUnavailable

#: On tokens alone, a board is replaced this many seconds before its token ends, while it can still be deleted.
_RENEW_WITHIN: Final = 180
#: On tokens alone the chat cannot be seen, so a board this many seconds old is taken to be buried by the end.
_LIKELY_BURIED: Final = 120
_PURPOSE: Final = "board"


class PublicBoard:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._round = room.table.round_number
        #: The board may be older than this process.
        self._inherited = room.table.board_id is not None
        #: An invitation notifies people, but only the first time that it is sent.
        self._first = room.table.board_id is None
        self._nameless = False
        self._answering = 0
        self._wanted_anew = False
        self._last_try_left = True
        #: The finished board has become another game's, or some other screen.
        self._given_up = False

    @property
    def settled(self) -> bool:
        """Whether it shows the latest table, or cannot until somebody clicks."""
        room = self._room
        out_of_reach = room.silenced or not (room.reaches(room.board) or room.can_post)
        return not self._answering and (self._given_up or out_of_reach or room.board.shown >= room.table.version)

    async def buried(self) -> bool:
        room = self._room
        if room.board.message_id is not None and self._inherited and not room.table.tokens_only:
            await room.props.chatter.recall(room.table.channel_id, room.props.calls)
        return room.board.message_id is None or room.props.chatter.buries(room.table.channel_id, room.board.message_id)

    async def out_of_sight(self) -> bool:
        """Whether a person who asks for the game should be given a new board."""
        return self._room.silenced or not self._room.reaches(self._room.board) or await self.buried()

    def adopt(self, surface: Surface) -> None:
        """Make a message the one live board."""
        room = self._room
        if room.board.message_id != surface.message_id:
            room.discard(room.board)
        room.board, self._round, self._wanted_anew, self._given_up = surface, room.table.round_number, False, False
        self._first = False
        room.answers = [one for one in room.answers if one.line.interaction is not surface.interaction]
        room.speak_again()

    def move(self) -> None:
        """Have the next sync post a new board."""
        self._wanted_anew, self._room.board.shown = True, -1
        self._room.speak_again()

    def give_up(self) -> None:
        self._given_up = self._room.table.ending is not None

    @asynccontextmanager
    async def answering(self, line: Surface, after: int = 0) -> AsyncIterator[None]:
        """Wrap an answer that will be the board, so that no other is posted, even if the bot is killed meanwhile."""
        self._answering += 1
        self._room.answers.append(Answer(line, after))
        try:
            with suppress(StorageUnavailable):  # at worst, a kill in the next moment would double the board
                await self._room.save()
            yield
        finally:
            self._answering -= 1

    async def sync(self) -> None:
        room = self._room
        if self._answering or self._given_up:
            return
        if room.table.ending and self._last_try_left:
            # Nothing later would put the result up, so it is worth one call even to a channel that refused.
            self._last_try_left = False
            room.speak_again()
        await self._find_answers()
        # A token that fails, a message that is gone, a blocked name and a repeated post each leave more to try.
        for _ in range(5):
            table, surface = room.table, room.board
            unsure = _PURPOSE in room.unsure and not room.silenced
            if self._answering or (self.settled and not unsure):
                break
            try:
                await self._draw(table, surface)
            except CallFailed as failed:
                self._recover(failed, surface)
        await room.save()
        await self._report()
        await room.clear_away()
        await room.save()

    async def _report(self) -> None:
        """Post the result of a game that has a thread of its own in the channel that it came from."""
        room, table = self._room, self._room.table
        if table.ending and table.parent_id and not (room.reported or room.gone or table.tokens_only):
            try:
                await room.post("report", self.screen(table), table.parent_id)
            except CallFailed as failed:
                if failed.kind in (Failure.PASSING, Failure.BAD_EMOJI):
                    raise
            room.reported = True
            await room.save()

    async def _find_answers(self) -> None:
        room = self._room
        for line, after in list(room.answers):
            try:
                if token := line.token(room.now()):
                    message = await room.props.calls.read_back(token)
                    if not message.flags.ephemeral and message.id > after:
                        newest = message.id >= (room.board.message_id or 0)
                        (self.adopt if newest else room.discard)(replace(line, message_id=message.id))
            except CallFailed as failed:
                if failed.kind is Failure.PASSING:
                    raise
            room.answers = [other for other in room.answers if other.line is not line]

    async def _draw(self, table: Table, surface: Surface) -> None:
        room = self._room
        if await self._needs_posting(table, surface):
            # A repeated post may give back the message of an earlier try, which shows an earlier table.
            shown = -1 if _PURPOSE in room.unsure else table.version
            try:
                self.adopt(replace(await room.post(_PURPOSE, self.screen(table)), shown=shown))
                return
            except CallFailed as failed:
                # Posting needs a permission that editing does not, so the board may yet be drawn where it is.
                if failed.kind not in (Failure.FORBIDDEN, Failure.EXPIRED) or not room.reaches(surface):
                    raise
        self._round, self._wanted_anew = table.round_number, False
        await room.edit(surface, self.screen(table))
        surface.shown = table.version

    async def _needs_posting(self, table: Table, surface: Surface) -> bool:
        room = self._room
        if not room.can_post:
            return False
        if self._wanted_anew or _PURPOSE in room.unsure or not room.reaches(surface):
            return True
        if table.tokens_only and surface.expires_at < room.now() + _RENEW_WITHIN < room.can_post_until:
            return True
        result = table.ending is not None and table.round is not None and not table.against_cpus
        if result and table.tokens_only:
            return room.now() > snowflake_time(surface.message_id or 0).timestamp() + _LIKELY_BURIED
        return (result or table.round_number > self._round) and await self.buried()

    def screen(self, table: Table) -> Screen:
        if self._nameless:
            table = replace(table, seats=tuple(replace(seat, name=None) for seat in table.seats))
        screen = board(table, self._room.props.suits, words(table.language))
        if not self._first and (screen.pings or screen.also_pings or screen.pings_roles):
            screen = Screen(screen.content, screen.embed, screen.view, screen.attachment)
        return screen if self._room.pictures else without_picture(screen)

    def _recover(self, failed: CallFailed, surface: Surface) -> None:
        kind, room = failed.kind, self._room
        if kind in (Failure.PASSING, Failure.CHANNEL_GONE):
            raise failed
        if kind is Failure.BAD_EMOJI:
            return
        if kind is Failure.AUTOMOD and not self._nameless:
            self._nameless = True
        elif kind in (Failure.MESSAGE_GONE, Failure.FROZEN) and surface.message_id is not None:
            if surface is room.board:
                if kind is Failure.FROZEN:
                    room.discard(surface)
                room.board = Surface()
        elif kind is Failure.EXPIRED and (surface.interaction or room.table.tokens_only):
            surface.interaction = None
        else:
            self._wanted_anew = False
            room.fall_silent(failed)
