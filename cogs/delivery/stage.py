"""The messages that show one game: its board, its hands and its ping.

All of this is disposable. After a restart the board is found by its stored id, and hands come back on request.
"""

from collections.abc import Callable

from bot.tables.table import Table
from cogs.delivery.board import PublicBoard
from cogs.delivery.calls import Surface
from cogs.delivery.hands import PrivateHands
from cogs.delivery.ping import TurnPing
from cogs.delivery.room import Props, Room


class Stage:
    """Each `sync_` method compares one message with the latest table, and does nothing if they agree."""

    def __init__(self, table: Table, props: Props, nudge: Callable[[Table], None]) -> None:
        self.room = room = Room(table, props)
        self.public_board = PublicBoard(room)
        self.private_hands = PrivateHands(room, lambda: nudge(room.table))
        self.turn_ping = TurnPing(room, self.private_hands, lambda: nudge(room.table))

    @property
    def table(self) -> Table:
        return self.room.table

    @table.setter
    def table(self, table: Table) -> None:
        self.room.table = table

    @property
    def board(self) -> Surface:
        return self.room.board

    @property
    def hands(self) -> dict[int, Surface]:
        return self.private_hands.live

    @property
    def silenced(self) -> bool:
        return self.room.silenced

    @property
    def settled(self) -> bool:
        """Whether a restart now would leave nothing undone."""
        if self.silenced or not self.table.mode.has_board:
            return True
        return self.public_board.settled and not self.turn_ping.owed and not self.room.answers

    async def buried(self) -> bool:
        return await self.public_board.buried()

    def adopt_board(self, surface: Surface) -> None:
        self.public_board.adopt(surface)

    def release(self, message_id: int) -> None:
        """A click's answer has put something else in one of these messages."""
        self.private_hands.release(message_id)
        if self.board.message_id == message_id:
            self.public_board.give_up()

    def doubt(self, message_id: int) -> bool:
        """Have a message drawn again. Returns whether it is one of these."""
        if self.board.message_id == message_id:
            self.board.shown = -1
            return True
        return self.private_hands.doubt(message_id)

    def go_dark(self) -> None:
        """The channel is gone, and every message with it."""
        self.room.go_dark()
        self.private_hands.forget()

    def close(self) -> None:
        self.turn_ping.close()

    async def sync_board(self) -> None:
        await self.public_board.sync()

    async def sync_hand(self, user_id: int) -> None:
        await self.private_hands.sync(user_id)

    async def sync_ping(self) -> None:
        await self.turn_ping.sync()
