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
    """Holds a game's board, hands and ping. Each has a `sync` method that brings it up to date with `table`."""

    def __init__(self, table: Table, context: DeliveryContext, nudge: Callable[[Table], None]) -> None:
        self.channel = channel = TableChannel(table, context)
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
        """Stop drawing on a message, because the answer to a click has put something else in it."""
        self.private_hands.release(message_id)
        if self.channel.board.message_id == message_id:
            self.public_board.give_up()

    def doubt(self, message_id: int) -> bool:
        """Mark a message for redrawing. Returns whether it is this game's board or one of its hands."""
        if self.channel.board.message_id == message_id:
            self.channel.board.shown = -1
            return True
        return self.private_hands.doubt(message_id)

    def go_dark(self) -> None:
        """Give up on all of the game's messages, because the channel has been deleted."""
        self.channel.go_dark()
        self.private_hands.forget()
