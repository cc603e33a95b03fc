"""Events: what a change did. `bot/listeners.py` says who hears each one, in its transaction and after it."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Generic, TypeVar

from db.storage.engine import Connection, Database

_State = TypeVar("_State")


@dataclass(frozen=True)
class Event:
    """Each feature defines its own, such as those in `bot.tables.events`."""


@dataclass(frozen=True)
class DeadlineSet(Event):
    due_at: float | None


@dataclass(frozen=True)
class ServerChanged(Event):
    """Something has changed that bears on a server's tournaments, champion's role, daily post or greeting."""

    guild_id: int


class Question(Enum):
    """What a person must agree to first. An action returns one of these in place of a new state."""

    FOUL = auto()
    RESIGN = auto()
    HAND_OVER = auto()


@dataclass(frozen=True, slots=True)
class Committed(Generic[_State]):
    """The outcome of a change. It has no events if nothing changed, as when there is a `question`."""

    state: _State
    events: tuple[Event, ...] = ()
    question: Question | None = None


@dataclass(slots=True)
class Transaction:
    connection: Connection
    now: float
    _listen: Callable[["Transaction", Event], Awaitable[None]]
    events: list[Event] = field(default_factory=list)

    async def record(self, event: Event) -> None:
        """Run the event's listeners now, in this transaction. They may record further events."""
        self.events.append(event)
        await self._listen(self, event)


@dataclass(frozen=True, slots=True)
class Events:
    _database: Database
    _now: Callable[[], float]
    _in_transaction: Callable[[Transaction, Event], Awaitable[None]]
    _after_commit: Callable[[Event], None]

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """A transaction whose events are announced once it has committed."""
        async with self._database.write() as connection:
            yield (change := Transaction(connection, self._now(), self._in_transaction))
        self.announce(*change.events)

    def announce(self, *events: Event) -> None:
        """Tell those who listen after the commit."""
        for event in events:
            self._after_commit(event)
