"""House rules: the options of a round and of a match."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Final, Literal, Self

MIN_SEATS: Final = 2
MAX_SEATS: Final = 8
TEAM_SEATS: Final = (4, 6, 8)
MAX_FOULS: Final = 3

AceOrder = Literal["high", "low"]
Value = str | int | bool

#: Every option's values, the default first.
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


def _check_option(name: str, value: object, scoring: str) -> None:
    choices = CHOICES[name]
    # The type is compared too, because 1 == True.
    if type(value) is not type(choices[0]) or value not in choices:
        allowed = ", ".join(str(choice).lower() for choice in choices)
        raise InvalidRules(f"the option {name} must be one of {allowed}, not {value!r:.40}")
    if value != choices[0] and scoring not in NEEDS_SCORING.get(name, (scoring,)):
        raise UnmetNeed(name)


@dataclass(frozen=True, slots=True)
class Rules:
    """The options of one round. The defaults are the classic game."""

    ace: AceOrder = "high"
    opening: Literal["any_seven", "seven_of_diamonds"] = "any_seven"
    runs: bool = False
    scoring: Literal["none", "points", "chips"] = "none"
    passing: Literal["strict", "penalty"] = "strict"
    card_penalty: bool = False
    teams: bool = False

    def __post_init__(self) -> None:
        for name in ROUND_OPTIONS:
            _check_option(name, getattr(self, name), self.scoring)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        for name in options:
            if name not in ROUND_OPTIONS:
                raise InvalidRules(f"{name!r:.40} is not an option; they are {', '.join(ROUND_OPTIONS)}")
        return cls(**options)

    def options(self) -> dict[str, Value]:
        """The options that differ from the default."""
        return {name: getattr(self, name) for name in ROUND_OPTIONS if getattr(self, name) != CHOICES[name][0]}

    def check_seats(self, seats: int) -> None:
        if not MIN_SEATS <= seats <= MAX_SEATS:
            raise InvalidRules(f"a table has {MIN_SEATS} to {MAX_SEATS} seats, not {seats}")
        if self.teams and seats not in TEAM_SEATS:
            raise UnmetNeed("teams")

    def side(self, seat: int, seats: int) -> tuple[int, ...]:
        """`seat`, followed by its partner if it has one."""
        return (seat, (seat + seats // 2) % seats) if self.teams else (seat,)

    @property
    def foul_limit(self) -> int:
        return MAX_FOULS if self.passing == "penalty" else 0


ROUND_OPTIONS: Final = tuple(field.name for field in fields(Rules))
MATCH_OPTIONS: Final = ("target", "rounds", "pot", "next_dealer")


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
            _check_option(name, getattr(self, name), self.round.scoring)

    @property
    def single_round(self) -> bool:
        return self.rounds == 1 and self.round.scoring != "points"


PRESETS: Final = {
    "classic": Rules(),
    "family": Rules(opening="seven_of_diamonds", scoring="points"),
    "chips": Rules(scoring="chips"),
    "quick": Rules(runs=True),
}
