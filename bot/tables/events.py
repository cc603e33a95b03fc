"""What can happen to a table."""

from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from bot.errors import Reason
from bot.events import Event
from bot.tables.occasions import Occasion
from bot.tables.table import Table

_O = TypeVar("_O", bound=Occasion)


@dataclass(frozen=True)
class TableEvent(Event, Generic[_O]):
    """A listener for one occasion names it, as in `Ended[Daily]`, and so gets `occasion` with that type."""

    table: Table

    @property
    def occasion(self) -> _O:
        return cast(_O, self.table.occasion)


class Opened(TableEvent[_O]):
    """A table has been created, as a lobby or already dealt."""


class RoundWon(TableEvent[_O]):
    """The table's present round has been played out."""


class Ended(TableEvent[_O]):
    """A table that was dealt is over, with a result or without."""


class LobbyClosed(TableEvent[_O]):
    """A table is over that was never dealt."""


class TableChanged(TableEvent[Occasion]):
    """The last event of every change. Only those who listen after the commit hear it: a plain move is one statement."""


@dataclass(frozen=True)
class Revised(Event):
    """A result or a running score that a game's messages show has changed."""

    game_id: int


@dataclass(frozen=True)
class Paused(Event):
    """A game could not be read. This too is heard only after the commit."""

    game_id: int
    reason: Reason
