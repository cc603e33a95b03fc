"""The messages that show one game: its board, its hands and its pings.

All of this is disposable. After a restart the board is found by its stored id, and hands come back on request.
"""

from collections.abc import Callable

from bot.tables.table import Table
from cogs.delivery.tables.alert import TableAlert
from cogs.delivery.tables.board import PublicBoard
from cogs.delivery.tables.channel import DeliveryContext, TableChannel
from cogs.delivery.tables.hands import PrivateHands
from cogs.delivery.tables.ping import TurnPing

#: One of a game's messages: `board`, `ping`, `alert`, or the user id of the person whose hand it is.
Part = str | int


class TableMessages:
    def __init__(self, table: Table, context: DeliveryContext, publish: Callable[[Table], None]) -> None:
        self.channel = channel = TableChannel(table, context)
        self.public_board = PublicBoard(channel)
        self.private_hands = PrivateHands(channel, lambda: publish(channel.table))
        self.turn_ping = TurnPing(channel, self.private_hands)
        self.alert = TableAlert(channel)
        self._publish = publish
        #: The parts that are waiting to be synced, and those that are being synced.
        self.waiting: set[Part] = set()
        self.syncing: set[Part] = set()

    @property
    def table(self) -> Table:
        return self.channel.table

    @property
    def settled(self) -> bool:
        """Whether a restart now would leave nothing undone."""
        if self.waiting or self.syncing:
            return False
        if self.channel.silenced or not self.table.occasion.has_board:
            return True
        return self.public_board.settled and not (self.turn_ping.owed or self.alert.owed or self.channel.answers)

    def can_lag(self, part: Part) -> bool:
        """Whether play goes on while a message is behind: a board that is posted, or the hand of someone who waits."""
        if isinstance(part, int):
            return self.table.turn not in (None, self.table.find(part))
        return part == "board" and self.channel.board.message_id is not None

    def hands_behind(self) -> set[Part]:
        return {*self.private_hands.behind(), *(self.private_hands.live.keys() & self.syncing)}

    async def sync(self, part: Part) -> float | None:
        """Bring one message up to date with `table`. Returns the seconds after which it needs another look."""
        self.waiting.discard(part)
        self.syncing.add(part)
        try:
            if isinstance(part, int):
                await self.private_hands.sync(part)
                return None
            await self.channel.load()
            if part == "board":
                return await self.public_board.sync()
            if part == "alert":
                return await self.alert.sync()
            if self.channel.board.message_id is None and "board" in self.waiting | self.syncing:
                self.waiting.add(part)  # the ping belongs below the first board, whose sync asks for it again
                return None
            return await self.turn_ping.sync()
        except BaseException:
            self.waiting.add(part)
            raise
        finally:
            self.syncing.discard(part)

    def release(self, message_id: int) -> None:
        """Stop drawing on a message, because the answer to a click has put something else in it."""
        self.private_hands.release(message_id)
        if self.channel.board.message_id == message_id:
            self.public_board.give_up()

    def redraw(self, message_id: int) -> bool:
        """Draw a message again. Returns False if it is neither this game's board nor one of its hands."""
        if self.channel.board.message_id == message_id:
            self.channel.board.shown = -1
        elif not self.private_hands.mark_for_redraw(message_id):
            return False
        self._publish(self.table)
        return True
