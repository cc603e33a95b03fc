"""The messages that show one game: its board, its hands and its ping.

All of this is disposable. After a restart the board is found by its stored id, and hands come back on request.
"""

from collections.abc import Callable

from bot.tables.table import Table
from cogs.delivery.tables.board import PublicBoard
from cogs.delivery.tables.channel import DeliveryContext, TableChannel
from cogs.delivery.tables.hands import PrivateHands
from cogs.delivery.tables.ping import TurnPing


class TableMessages:
    """Each `sync_` method compares one message with the latest table, and does nothing if they agree."""

    def __init__(self, table: Table, delivery: DeliveryContext, nudge: Callable[[Table], None]) -> None:
        self.channel = channel = TableChannel(table, delivery)
        self.public_board = PublicBoard(channel)
        self.private_hands = PrivateHands(channel, lambda: nudge(channel.table))
        self.turn_ping = TurnPing(channel, self.private_hands, lambda: nudge(channel.table))

    @property
    def table(self) -> Table:
        return self.channel.table

    @table.setter
    def table(self, table: Table) -> None:
        self.channel.table = table

    @property
    def settled(self) -> bool:
        """Whether a restart now would leave nothing undone."""
        if self.channel.silenced or not self.table.mode.has_board:
            return True
        return self.public_board.settled and not self.turn_ping.owed and not self.channel.answers

    def release(self, message_id: int) -> None:
        """A click's answer has put something else in one of these messages."""
        self.private_hands.release(message_id)
        if self.channel.board.message_id == message_id:
            self.public_board.give_up()

    def doubt(self, message_id: int) -> bool:
        """Have a message drawn again. Returns whether it is one of these."""
        if self.channel.board.message_id == message_id:
            self.channel.board.shown = -1
            return True
        return self.private_hands.doubt(message_id)

    def go_dark(self) -> None:
        """The channel is gone, and every message with it."""
        self.channel.go_dark()
        self.private_hands.forget()
