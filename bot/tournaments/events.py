"""What can happen to a tournament."""

from dataclasses import dataclass
from typing import Literal

from bot.events import Event
from bot.tables.table import Caller
from bot.tournaments.tournament import Tournament


@dataclass(frozen=True)
class TournamentChanged(Event):
    tournament_id: int


@dataclass(frozen=True)
class TournamentFinished(Event):
    """It was played to its end, and its places are set."""

    tournament: Tournament


@dataclass(frozen=True)
class Ruling(Event):
    """An entrant was put out, or the tournament was cancelled. `action` is its name in the moderators' log."""

    action: Literal["remove", "taken_out", "cancel", "agreed", "abandoned"]
    tournament: Tournament
    #: Who decided it, if one person did.
    by: Caller | None = None
    user_id: int | None = None
