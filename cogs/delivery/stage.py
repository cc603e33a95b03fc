"""The messages that show one game, and how each is brought up to date.

All of this is disposable. After a restart the board is found by its stored id, and hands come back on request.
"""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Final

from bot.tables.services import Services
from bot.tables.table import Kind, Position, Table
from cogs.delivery.background import Alarm
from cogs.delivery.calls import CallFailed, Calls, Failure, Surface
from cogs.delivery.chatter import Chatter
from cogs.screens.board import board, ping
from cogs.screens.cards import Suits
from cogs.screens.hand import hand

log = logging.getLogger(__name__)

QUIET_BEFORE_PING: Final = 15
#: How long a channel that refused the bot is left alone.
SILENCE: Final = 600


@dataclass(frozen=True, slots=True)
class Props:
    """What every stage works with."""

    services: Services
    calls: Calls
    suits: Suits
    chatter: Chatter


class Stage:
    """Each `sync_` method compares one message with the latest table, and does nothing if they agree."""

    def __init__(self, table: Table, props: Props, nudge: Callable[[Table], None]) -> None:
        self.table = table
        self.board = Surface(table.board_id)
        self.hands: dict[int, Surface] = {}
        self._silent_until = 0.0
        self._props = props
        self._now = props.services.now
        self._nudge = nudge
        self._board_round = table.round_number
        #: The board may be older than this process.
        self._inherited = table.board_id is not None
        self._discarded: list[Surface] = []
        self._nameless = False
        self._ping_id = table.ping_id
        self._pinged = table.pinged
        self._no_pings_until = 0.0
        self._last_try_left = True
        self._waiting_at: Position | None = None
        self._quiet = Alarm()
        self._saved_ids = (table.board_id, table.ping_id, table.pinged)

    @property
    def silenced(self) -> bool:
        return self._now() < self._silent_until

    @property
    def settled(self) -> bool:
        """Whether a restart now would leave nothing undone."""
        owed_ping = self._to_ping() is not None and self._pinged != self.table.position
        return self.silenced or (self.board.shown >= self.table.version and not owed_ping)

    async def buried(self) -> bool:
        board_id, chatter = self.board.message_id, self._props.chatter
        if board_id is not None and self._inherited:
            await chatter.recall(self.table.channel_id, self._props.calls)
        return board_id is None or chatter.buries(self.table.channel_id, board_id)

    def adopt_board(self, surface: Surface) -> None:
        """Make a message the one live board."""
        if self.board.message_id not in (None, surface.message_id):
            self._discarded.append(self.board)
        self.board, self._board_round, self._silent_until = surface, self.table.round_number, 0

    def go_dark(self) -> None:
        """The channel is gone, and every message with it."""
        self._silent_until, self._last_try_left = math.inf, False
        self.hands.clear()

    def close(self) -> None:
        self._quiet.cancel()

    async def sync_board(self) -> None:
        if self.table.ending and self._last_try_left:
            # Nothing later would put the result up, so it is worth one call even to a channel that refused.
            self._silent_until, self._last_try_left = 0, False
        # A token that fails, a message that is gone and a blocked name each leave another way to try.
        for _ in range(3):
            table, surface = self.table, self.board
            if surface.shown >= table.version or self.silenced:
                break
            try:
                await self._draw_board(table, surface)
            except CallFailed as failed:
                self._recover(failed, surface)
        await self._save_ids()
        await self._clear_away()

    async def _clear_away(self) -> None:
        """Delete old boards and pings. In an archived thread that must wait until a new message wakes it."""
        for _ in range(len(self._discarded)):
            if self._discarded and not self.silenced:
                surface = self._discarded.pop(0)
                try:
                    await self._props.calls.delete(self.table.channel_id, surface)
                except CallFailed as failed:
                    if failed.kind in (Failure.PASSING, Failure.FROZEN):
                        self._discarded.append(surface)
                    if failed.kind is Failure.PASSING:
                        raise

    async def _draw_board(self, table: Table, surface: Surface) -> None:
        shown = (
            replace(table, seats=tuple(replace(seat, name=None) for seat in table.seats)) if self._nameless else table
        )
        screen, calls = board(shown, self._props.suits), self._props.calls
        if surface.message_id is None or (table.round_number > self._board_round and await self.buried()):
            self.adopt_board(Surface(await calls.post(table.channel_id, screen), shown=table.version))
            return
        self._board_round = table.round_number
        if token := surface.token(self._now()):
            await calls.edit_by_token(token, surface, screen)
        else:
            await calls.edit(table.channel_id, surface.message_id, screen)
        _record_edit(surface, self.board, table)

    def _recover(self, failed: CallFailed, surface: Surface) -> None:
        kind = failed.kind
        if kind in (Failure.PASSING, Failure.CHANNEL_GONE):
            raise failed
        if kind is Failure.AUTOMOD and not self._nameless:
            self._nameless = True
        elif kind in (Failure.MESSAGE_GONE, Failure.FROZEN) and surface.message_id is not None:
            if surface is self.board:
                self._discarded += [surface] if kind is Failure.FROZEN else []
                self.board = Surface()
        elif kind is Failure.EXPIRED and surface.interaction:
            surface.interaction = None
        else:
            self._fall_silent(failed)

    def _fall_silent(self, failed: CallFailed) -> None:
        log.warning("Game %d: its channel refused a message (%s); play goes on in private", self.table.id, failed)
        self._silent_until = self._now() + SILENCE

    async def sync_hand(self, user_id: int) -> None:
        table, line = self.table, self.hands.get(user_id)
        seat = table.find(user_id)
        if line is None or seat is None or table.round is None or line.shown >= table.version:
            return
        try:
            if (token := line.token(self._now())) is None:
                raise CallFailed(Failure.EXPIRED, "the token is too old")
            screen = hand(table, seat, self._props.suits)
            if line.message_id is None:
                line.message_id = await self._props.calls.follow_up(token, screen, private=True)
            else:
                await self._props.calls.edit_by_token(token, line, screen)
            _record_edit(line, self.hands.get(user_id, line), table)
        except CallFailed:
            # Not an error: private messages vanish when a client reloads. A ping will offer a new one.
            if self.hands.get(user_id) is line:
                del self.hands[user_id]
            self._nudge(table)

    def _to_ping(self) -> int | None:
        table = self.table
        return table.seats[table.turn].user_id if table.kind is Kind.TABLE and table.turn is not None else None

    async def sync_ping(self) -> None:
        """Keep at most one ping in the channel, for the person whose turn it is."""
        table, user_id = self.table, self._to_ping()
        if user_id is None:
            self._quiet.cancel()
        elif self._waiting_at != table.position:
            self._waiting_at = table.position
            self._quiet.set(QUIET_BEFORE_PING, lambda: self._nudge(self.table))
        if user_id is not None and self._pinged == table.position:
            return
        if self._ping_id is not None:
            self._discarded.append(Surface(self._ping_id))
            self._ping_id = None
        await self._clear_away()
        line = self.hands.get(user_id or 0)
        if user_id is not None and not (self._quiet.is_set and line and line.token(self._now())):
            await self._ping(table, user_id)
            await self._clear_away()
        await self._save_ids()

    async def _ping(self, table: Table, user_id: int) -> None:
        try:
            if not self.silenced and self._now() >= self._no_pings_until:
                self._ping_id = await self._props.calls.post(table.channel_id, ping(table, user_id))
        except CallFailed as failed:
            if failed.kind in (Failure.PASSING, Failure.CHANNEL_GONE):
                raise
            # Sending needs a permission that editing does not, so the board may be fine.
            log.warning("Game %d: its channel refused a turn ping (%s)", table.id, failed)
            self._no_pings_until = self._now() + SILENCE
        self._pinged = table.position

    async def _save_ids(self) -> None:
        # The board and the ping are synced side by side, so either id can change during the write.
        while (current := (self.board.message_id, self._ping_id, self._pinged)) != self._saved_ids:
            await self._props.services.boards.set_messages(self.table.id, *current)
            self._saved_ids = current


def _record_edit(edited: Surface, current: Surface, table: Table) -> None:
    """If a click answered on the same message meanwhile, either could have landed last, so draw it again."""
    edited.shown = table.version
    if current is not edited and current.message_id == edited.message_id:
        current.shown = -1
