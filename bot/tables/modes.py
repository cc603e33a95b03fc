"""The ways to play. Every difference between them is a field of `Mode`, so other code never compares their names."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Final, Literal


class Kind(StrEnum):
    """A mode's name in the database."""

    SOLO = "solo"
    TABLE = "table"
    DAILY = "daily"
    PRIVATE = "private"
    PRACTICE = "practice"
    CHALLENGE = "challenge"
    TOURNAMENT = "tournament"
    DUPLICATE = "duplicate"
    PUZZLE = "puzzle"


@dataclass(frozen=True, slots=True)
class Mode:
    #: Who may sit: only the owner, anyone until the host deals, whoever accepts, or those seated by a tournament.
    seating: Literal["alone", "lobby", "invitation", "draw"] = "alone"
    #: There is a public board. Without one, only the person playing can open the game, in any channel.
    has_board: bool = True
    #: Where the result goes: into wins and ratings, the daily leaderboard, only a tournament, or nowhere.
    counts: Literal["results", "daily", "tournament"] | None = "results"
    hints: bool = True
    #: The CPUs answer the same moves in the same way, for everyone.
    same_replies: bool = False
    #: The player is offered Finish, which plays the rest for them, once no choice can change the result.
    offers_finish: bool = False
    #: The game ends after one round, whatever the scoring.
    one_round: bool = False
    #: What the final screen offers next.
    sequel: Literal["rematch", "daily", "review", "tournament", "puzzle"] = "rematch"
    #: Others have yet to play the same deal, so the final screen reveals nothing more about the cards.
    sealed: bool = False

    @property
    def personal(self) -> bool:
        """Whether the game belongs to one person, and so is deleted with their data."""
        return self.seating == "alone"

    @property
    def clocked(self) -> bool:
        """Whether others can be kept waiting, so turns have a clock and pings, and a CPU plays for anyone away."""
        return not self.personal


MODES: Final = {
    Kind.SOLO: Mode(),
    Kind.PRIVATE: Mode(has_board=False),
    Kind.TABLE: Mode(seating="lobby"),
    Kind.CHALLENGE: Mode(seating="invitation"),
    Kind.DAILY: Mode(
        has_board=False, counts="daily", hints=False, same_replies=True, offers_finish=True, sequel="daily"
    ),
    Kind.PRACTICE: Mode(has_board=False, counts=None, one_round=True, sequel="review"),
    Kind.PUZZLE: Mode(has_board=False, counts=None, hints=False, one_round=True, sequel="puzzle"),
    Kind.TOURNAMENT: Mode(seating="draw", hints=False, sequel="tournament"),
    Kind.DUPLICATE: Mode(
        has_board=False,
        counts="tournament",
        hints=False,
        same_replies=True,
        one_round=True,
        sequel="tournament",
        sealed=True,
    ),
}
#: The mode of any attempt at a daily deal after the first.
REHEARSAL: Final = replace(MODES[Kind.DAILY], counts=None)


def kinds(**answers: object) -> list[str]:
    """The stored names of the modes whose attributes have these values, as in `kinds(personal=True)`."""
    return [
        kind.value
        for kind, mode in MODES.items()
        if all(getattr(mode, question) == answer for question, answer in answers.items())
    ]
