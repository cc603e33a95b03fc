"""Detecting overlapping edits of one message. Discord may apply them in any order, so the message is then redrawn."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Protocol
from weakref import WeakValueDictionary

from cogs.background.worker import Urgency, Worker
from cogs.delivery.failures import CallFailed

Redo = Callable[[], Awaitable[object]]


@dataclass(slots=True)
class _Traffic:
    begun: int = 0
    finished: int = 0
    #: The number of the latest edit that successfully answered a click, and a function that repeats that edit.
    winner: int = 0
    redo: Redo | None = None


class Owner(Protocol):
    """Whatever keeps a message up to date."""

    def release(self, message_id: int) -> None: ...

    def redraw(self, message_id: int) -> bool: ...


class Edits:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._traffic: dict[int, _Traffic] = {}
        self.owners = WeakValueDictionary[int, Owner]()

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
                if traffic.begun > 1:  # it is unknown which of the edits Discord kept
                    self._worker.want(self._redraw, message_id, traffic.redo, urgency=Urgency.GAME)

    async def _redraw(self, message_id: int, redo: Redo | None) -> None:
        """From its owner if it has one, or else as it was last answered."""
        if not ((owner := self.owners.get(message_id)) and owner.redraw(message_id)) and redo:
            with suppress(CallFailed), self.making(message_id):
                await redo()

    def cover(self, message_id: int, number: int, redo: Redo) -> bool:
        """Record that edit `number` answered a click. Returns False if a later click's answer has already arrived."""
        traffic = self._traffic[message_id]
        if number < traffic.winner:
            return False
        traffic.winner, traffic.redo = number, redo
        if owner := self.owners.pop(message_id, None):
            owner.release(message_id)
        return True
