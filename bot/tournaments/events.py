"""What can happen to a tournament."""

from dataclasses import dataclass

from bot.events import Event
from bot.tournaments.tournament import Tournament


@dataclass(frozen=True)
class TournamentChanged(Event):
    tournament_id: int


@dataclass(frozen=True)
class TournamentFinished(Event):
    """It was played to its end, and its places are set."""

    tournament: Tournament
