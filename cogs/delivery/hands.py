"""Keeping each person's private hand true, and any hand that it has replaced from looking live."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Final

from bot.tables.table import Table
from cogs.delivery.calls import Surface
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.readers import words_for
from cogs.delivery.room import Props, Room
from cogs.screens.hand import hand, replaced
from cogs.screens.parts import Screen
from cogs.wording import Words

_WORTH_RETRYING: Final = (Failure.PASSING, Failure.BAD_EMOJI)


async def hand_screen(props: Props, table: Table, seat: int, say: Words, **extras: Any) -> Screen:
    """A seat's hand, with whatever it shows that the table does not hold."""
    if table.day and table.ending and (user_id := table.seats[seat].user_id):
        extras["daily"] = await props.services.stats.daily_result(user_id, table.day)
        extras["first_attempt"] = await props.services.stats.first_attempt(user_id, table.day)
    return hand(table, seat, props.suits, say, **extras)


@dataclass(slots=True)
class PrivateHands:
    """Tokens are all that can reach a private message, and they are not stored. A restart starts this afresh."""

    room: Room
    #: Called when there is more to sync: a new message to keep, or a person who can now be reached only by a ping.
    nudge: Callable[[], None]
    #: By person. One with no message id is a token that can send the hand once the cards are dealt.
    live: dict[int, Surface] = field(default_factory=dict)
    _replaced: dict[int, list[Surface]] = field(default_factory=dict)

    def keep(self, user_id: int, surface: Surface) -> None:
        old = self.live.get(user_id)
        if old and old.message_id and old.message_id != surface.message_id:
            if surface.message_id is None:
                return
            # New messages can land out of order, and the lowest in the channel is the one in sight.
            if not surface.in_place and surface.message_id < old.message_id:
                old, surface = surface, old
            if not (self.room.table.ending and old.shown >= self.room.table.version):
                old.shown = -1
                self._replaced.setdefault(user_id, []).append(old)
        self.live[user_id] = surface

    def release(self, message_id: int) -> None:
        """The message now shows something else, and must not be drawn over."""
        for user_id in [user_id for user_id, line in self.live.items() if line.message_id == message_id]:
            del self.live[user_id]
        for lines in self._replaced.values():
            lines[:] = [line for line in lines if line.message_id != message_id]

    def doubt(self, message_id: int) -> bool:
        """Have a message drawn again. Returns whether it is one of these."""
        lines = [line for line in self._all() if line.message_id == message_id]
        for line in lines:
            line.shown = -1
        return bool(lines)

    def forget(self) -> None:
        self.live.clear()
        self._replaced.clear()

    def reaches(self, user_id: int) -> bool:
        return user_id in self.live and self.live[user_id].token(self.room.now()) is not None

    def behind(self) -> set[int]:
        """The people who have a message to be drawn."""
        table = self.room.table
        stale = {user_id for user_id, line in self.live.items() if table.round and line.shown < table.version}
        return stale | {user_id for user_id, lines in self._replaced.items() if any(old.shown < 0 for old in lines)}

    def _all(self) -> list[Surface]:
        return [*self.live.values(), *(line for lines in self._replaced.values() for line in lines)]

    async def sync(self, user_id: int) -> None:
        await self._draw(user_id)
        now = self.room.now()
        # They are kept a while after they are drawn, in case a slower edit lands on top.
        lines = [line for line in self._replaced.pop(user_id, ()) if line.token(now)]
        self._replaced[user_id] = [line for line in lines if line.shown < 0 or line in lines[-2:]]
        for line in list(self._replaced[user_id]):
            if line.shown < 0 and line in self._replaced.get(user_id, ()):
                await self._send(line, replaced(self.room.table, words_for(self.room.table, user_id, line)))
                line.shown = 0

    async def _draw(self, user_id: int) -> None:
        table, line = self.room.table, self.live.get(user_id)
        seat = table.find(user_id)
        if line is None or table.round is None or line.shown >= table.version:
            return
        say = words_for(self.room.table, user_id, line)
        screen = replaced(table, say) if seat is None else await hand_screen(self.room.props, table, seat, say)
        if self.live.get(user_id) is not line:
            return
        promised = line.message_id is None
        if (seat is not None or not promised) and await self._send(line, screen):
            line.shown = table.version
            if promised:
                self.keep(user_id, line)
                self.nudge()
        elif self.live.get(user_id) is line:
            # Not an error: private messages vanish when a client reloads. A ping will offer a new one.
            del self.live[user_id]
            self.nudge()

    async def _send(self, line: Surface, screen: Screen) -> bool:
        """Returns False if the message is out of reach for good."""
        calls = self.room.props.calls
        if (token := line.token(self.room.now())) is None:
            return False
        try:
            if line.message_id is None:
                line.message_id = await calls.follow_up(token, screen, private=True)
            else:
                with calls.edits.making(line.message_id):
                    await calls.edit_by_token(token, line, screen)
        except CallFailed as failed:
            if failed.kind in _WORTH_RETRYING:
                raise
            return False
        return True
