"""Detecting overlapping edits of one message. Discord may apply them in any order, so the message is then redrawn."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

Redo = Callable[[], Awaitable[object]]


@dataclass(slots=True)
class _Traffic:
    begun: int = 0
    finished: int = 0
    #: The number of the latest edit that successfully answered a click, and a function that repeats that edit.
    winner: int = 0
    redo: Redo | None = None


class Edits:
    def __init__(self) -> None:
        self._traffic: dict[int, _Traffic] = {}
        #: Called with a message's id when the answer to a click has overwritten that message.
        self.on_covered: Callable[[int], None] = lambda _message_id: None
        #: Called once overlapping edits of a message have all ended, since it is unknown which of them Discord kept.
        self.on_crossed: Callable[[int, Redo | None], None] = lambda _message_id, _redo: None

    @contextmanager
    def making(self, message_id: int) -> Iterator[int]:
        """Wrap every edit in this. Yields the edit's sequence number, for `cover`."""
        traffic = self._traffic.setdefault(message_id, _Traffic())
        traffic.begun += 1
        try:
            yield traffic.begun
        finally:
            traffic.finished += 1
            if traffic.finished == traffic.begun:
                del self._traffic[message_id]
                if traffic.begun > 1:
                    self.on_crossed(message_id, traffic.redo)

    def cover(self, message_id: int, number: int, redo: Redo) -> bool:
        """Record that edit `number` answered a click. Returns False if a later click's answer has already arrived."""
        traffic = self._traffic[message_id]
        if number < traffic.winner:
            return False
        traffic.winner, traffic.redo = number, redo
        self.on_covered(message_id)
        return True
