"""The ways to play. Each occasion answers the same questions, so other code never asks which one it has."""

import random
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar, Final, Literal, NamedTuple, Self

from bot.game.cards import Move
from bot.tables import script
from bot.tables.script import Moves, Script


@dataclass(frozen=True)
class Occasion:
    """The answers here are those of a game against CPUs. A subclass overrides what differs."""

    #: Its name in the database, and in the catalogue's `choose` section.
    kind: ClassVar[str]
    #: Catalogue keys that name it, if it needs naming: in a list of games, and on the hand. `details` fills them in.
    label: ClassVar[str | None] = None
    title: ClassVar[str | None] = None
    #: Who may sit: only the owner, anyone until the host deals, whoever accepts, or those seated by a tournament.
    seating: ClassVar[Literal["alone", "lobby", "invitation", "draw"]] = "alone"
    #: There is a public board. Without one, only the person playing can open the game, in any channel.
    has_board: ClassVar[bool] = True
    #: Where the result goes: into wins and ratings, the daily leaderboard, only a tournament, or nowhere.
    counts: ClassVar[Literal["results", "daily", "tournament"] | None] = "results"
    #: It is listed, exported, limited and moderated as a game. If not, `forced_move` plays in place of any CPU.
    is_game: ClassVar[bool] = True
    gives_hints: ClassVar[bool] = True
    #: The result offers Rematch and Share. The rematch of a `personal` game is an ordinary solo game.
    offers_rematch: ClassVar[bool] = True
    #: The CPUs answer the same moves in the same way, for everyone.
    same_replies: ClassVar[bool] = False
    #: The expert judges each move, and a wrong one costs a life. Finish is offered once nothing can change the result.
    judged: ClassVar[bool] = False
    #: The game ends after one round, whatever the scoring.
    one_round: ClassVar[bool] = False
    #: Others have yet to play the same deal, so the final screen reveals nothing more about the cards.
    sealed: ClassVar[bool] = False

    @classmethod
    def read(cls, row: Any) -> "Occasion":
        """From the game's row, to which `columns` wrote when the game was opened."""
        return cls()

    def columns(self) -> dict[str, Any]:
        return {}

    def details(self) -> dict[str, Any]:
        return {}

    @property
    def personal(self) -> bool:
        """Whether the game belongs to one person. Nobody else is kept waiting, and it is deleted with their data."""
        return self.seating == "alone"

    @property
    def tournament_id(self) -> int | None:
        return None

    def forced_move(self, made: Moves) -> Move | None:
        """The move that must follow those `made` since the game began, whoever is to move."""
        return None

    def cpu_suits(self) -> str | None:
        """How the suits were exchanged for this player, which the CPUs undo. See `bot.game.relabelling`."""
        return None

    def cpu_randomness(self, moves: int) -> random.Random:
        return random.Random(0) if self.same_replies else random.SystemRandom()


class Solo(Occasion):
    kind = "solo"


class Private(Occasion):
    kind = "private"
    label = title = "occasion.private"
    has_board = False


class Hosted(Occasion):
    kind = "table"
    seating = "lobby"


class Challenge(Occasion):
    kind = "challenge"
    seating = "invitation"


class Practice(Occasion):
    kind = "practice"
    label = title = "occasion.practice"
    has_board = offers_rematch = False
    counts = None
    one_round = True


@dataclass(frozen=True)
class DailyDeal(Occasion):
    day: date
    difficulty: str | None = None

    kind = "daily"
    has_board = gives_hints = offers_rematch = False
    same_replies = judged = True

    @classmethod
    def read(cls, row: Any) -> Occasion:
        return (DailyPractice if row.practice else Daily)(date.fromordinal(row.day), row.difficulty)

    def columns(self) -> dict[str, Any]:
        return {"day": self.day.toordinal(), "difficulty": self.difficulty, "practice": self.counts is None}

    def details(self) -> dict[str, Any]:
        return {"day": self.day, "difficulty": self.difficulty}


class Daily(DailyDeal):
    """A person's first attempt."""

    label, title = "past.daily", "daily.title"
    counts = "daily"


class DailyPractice(DailyDeal):
    label, title = "occasion.practice", "daily.practice"
    counts = None


@dataclass(frozen=True)
class Puzzle(Occasion):
    """A puzzle or a lesson. Its script has every move that is not the person's choice, so no CPU runs."""

    script: Script

    kind = "puzzle"
    has_board = is_game = gives_hints = offers_rematch = False
    counts = None
    one_round = True

    @classmethod
    def read(cls, row: Any) -> Self:
        return cls(script.loads(row.script))

    def columns(self) -> dict[str, Any]:
        return {"script": self.script.dumps()}

    def forced_move(self, made: Moves) -> Move | None:
        return self.script.next_move(made)


class Fixture(NamedTuple):
    """A game's place in a tournament."""

    tournament_id: int
    leg: int
    table_number: int


@dataclass(frozen=True)
class TournamentGame(Occasion):
    fixture: Fixture

    gives_hints = offers_rematch = False

    @classmethod
    def read(cls, row: Any) -> Occasion:
        fixture = Fixture(row.tournament_id, row.stage, row.table_number)
        return DuplicateDeal(fixture, row.suits) if row.suits else TournamentTable(fixture)

    def columns(self) -> dict[str, Any]:
        tournament_id, leg, table_number = self.fixture
        return {"tournament_id": tournament_id, "stage": leg, "table_number": table_number, "suits": self.cpu_suits()}

    def details(self) -> dict[str, Any]:
        return {"round": self.fixture.leg}

    @property
    def tournament_id(self) -> int:
        return self.fixture.tournament_id


class TournamentTable(TournamentGame):
    kind = "tournament"
    label = title = "occasion.tournament"
    seating = "draw"


@dataclass(frozen=True)
class DuplicateDeal(TournamentGame):
    suits: str

    kind = "duplicate"
    label = title = "occasion.duplicate"
    has_board = False
    counts = "tournament"
    same_replies = one_round = sealed = True

    def cpu_suits(self) -> str:
        return self.suits

    def cpu_randomness(self, moves: int) -> random.Random:
        return random.Random(f"{self.fixture.leg} {moves}")


#: By kind, the class that reads a stored game.
OCCASIONS: Final = {
    one.kind: one
    for one in (Solo, Private, Hosted, Challenge, Practice, DailyDeal, Puzzle, TournamentTable, DuplicateDeal)
}
#: The kinds of game that are deleted with their player's data.
PERSONAL_KINDS: Final = [kind for kind, one in OCCASIONS.items() if one.seating == "alone"]
