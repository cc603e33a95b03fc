"""House rules: the options of a round and of a match."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final, Literal, Self

from bot.game.cards import AceOrder
from bot.game.games import GAMES
from bot.game.games.sevens import Game

TEAM_SEATS: Final = (4, 6, 8)
MAX_FOULS: Final = 3

ScoreKind = Literal["none", "points", "chips", "pips", "places"]
Value = str | int | bool

#: The values of each of Fan-Tan's options, the default first.
CHOICES: Final[dict[str, tuple[Value, ...]]] = {
    "ace": ("high", "low"),
    "opening": ("any_seven", "seven_of_diamonds"),
    "runs": (False, True),
    "scoring": ("none", "points", "chips"),
    "passing": ("strict", "penalty"),
    "card_penalty": (False, True),
    "teams": (False, True),
    "target": (10, 25, 50, 100),
    "rounds": tuple(range(1, 21)),
    "pot": ("round", "match"),
    "next_dealer": ("left", "winner", "left_of_winner"),
}
ROUND_OPTIONS: Final = ("ace", "opening", "runs", "scoring", "passing", "card_penalty", "teams")
MATCH_OPTIONS: Final = ("target", "rounds", "pot", "next_dealer")

#: The same for all the games together. Each game's `options` says which of them it takes.
ALL_CHOICES: Final[dict[str, tuple[Value, ...]]] = {"game": tuple(GAMES), **CHOICES, "tunnel": (False, True)}
ALL_ROUND_OPTIONS: Final = ("game", *ROUND_OPTIONS, "tunnel")

#: The kinds of scoring under which an option may differ from its default.
NEEDS_SCORING: Final[dict[str, tuple[str, ...]]] = {
    "passing": ("chips",),
    "card_penalty": ("chips",),
    "pot": ("chips",),
    "target": ("points",),
    "rounds": ("none", "chips"),
}


class InvalidRules(ValueError):
    """The options describe no game that can be played."""


class UnmetNeed(InvalidRules):
    """`option` was chosen without the scoring or the seats that it needs."""

    def __init__(self, option: str) -> None:
        need = "4, 6 or 8 seats" if option == "teams" else "scoring " + " or ".join(NEEDS_SCORING[option])
        super().__init__(f"the option {option} needs {need}")
        self.option = option


class NotInGame(InvalidRules):
    """`option` was chosen for a game that does not have it."""

    def __init__(self, option: str, game: str) -> None:
        super().__init__(f"the option {option} does not apply to {GAMES[game].name}")
        self.option, self.game = option, game


def _check_option(name: str, value: object, rules: "Rules") -> None:
    choices = ALL_CHOICES[name]
    # The type is compared too, because 1 == True.
    if type(value) is not type(choices[0]) or value not in choices:
        allowed = ", ".join(str(choice).lower() for choice in choices)
        raise InvalidRules(f"the option {name} must be one of {allowed}, not {value!r:.40}")
    if value != choices[0] and not rules.applies(name):
        raise UnmetNeed(name) if name in rules.rulebook.options else NotInGame(name, rules.game)


@dataclass(frozen=True, slots=True)
class Rules:
    """The options of one round. The defaults are the classic game."""

    #: Fan-Tan's option. For the order in any game, read the layout's `ace`.
    ace: AceOrder = "high"
    opening: Literal["any_seven", "seven_of_diamonds"] = "any_seven"
    runs: bool = False
    scoring: Literal["none", "points", "chips"] = "none"
    passing: Literal["strict", "penalty"] = "strict"
    card_penalty: bool = False
    teams: bool = False
    game: str = "fan_tan"
    tunnel: bool = False

    def __post_init__(self) -> None:
        for name in ALL_ROUND_OPTIONS:
            _check_option(name, getattr(self, name), self)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        for name in options:
            if name not in ALL_ROUND_OPTIONS:
                raise InvalidRules(f"{name!r:.40} is not an option; they are {', '.join(ALL_ROUND_OPTIONS)}")
        rules = cls(**options)
        # Other defaults are true of every game, but to accept this one would promise high aces.
        if "ace" in options and not rules.applies("ace"):
            raise NotInGame("ace", rules.game)
        return rules

    def options(self) -> dict[str, Value]:
        """The options that differ from the default."""
        return {name: value for name in ALL_ROUND_OPTIONS if (value := getattr(self, name)) != ALL_CHOICES[name][0]}

    @property
    def rulebook(self) -> Game:
        return GAMES[self.game]

    @property
    def score_kind(self) -> ScoreKind:
        return self.rulebook.score_kind or self.scoring

    def applies(self, option: str) -> bool:
        """Whether an option of a round or a match means anything in this game, with this scoring."""
        in_game = option == "game" or option in self.rulebook.options
        return in_game and self.scoring in NEEDS_SCORING.get(option, (self.scoring,))

    def check_seats(self, seats: int) -> None:
        allowed = self.rulebook.seats
        if seats not in allowed:
            table = "a table" if allowed == Game.seats else f"a table of {self.rulebook.name}"
            raise InvalidRules(f"{table} has {allowed[0]} to {allowed[-1]} seats, not {seats}")
        if self.teams and seats not in TEAM_SEATS:
            raise UnmetNeed("teams")

    def side(self, seat: int, seats: int) -> tuple[int, ...]:
        """`seat`, followed by its partner if it has one."""
        return (seat, (seat + seats // 2) % seats) if self.teams else (seat,)

    @property
    def foul_limit(self) -> int:
        return MAX_FOULS if self.passing == "penalty" else 0


@dataclass(frozen=True, slots=True)
class MatchRules:
    """The options of a whole match."""

    round: Rules = Rules()
    target: int = 10
    rounds: int = 1
    pot: Literal["round", "match"] = "round"
    next_dealer: Literal["left", "winner", "left_of_winner"] = "left"

    def __post_init__(self) -> None:
        for name in MATCH_OPTIONS:
            _check_option(name, getattr(self, name), self.round)

    @property
    def single_round(self) -> bool:
        return self.rounds == 1 and self.round.scoring != "points"


PRESETS: Final = {
    "classic": Rules(),
    "family": Rules(opening="seven_of_diamonds", scoring="points"),
    "chips": Rules(scoring="chips"),
    "quick": Rules(runs=True),
}
