"""The checked rules of a round and of a match, and the presets."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Final, Literal, Self, get_args

from bot.game.games import GAMES
from bot.game.games.sevens import Rulebook
from bot.game.house_rules import HouseRules

TEAM_SEATS: Final = (4, 6, 8)

ScoreKind = Literal["none", "points", "chips", "pips", "places"]
Value = str | int | bool

#: The values of every option of a round or a match, the default first. Each game's `options` says which it takes.
ALL_CHOICES: Final[dict[str, tuple[Value, ...]]] = {
    **{
        one.name: tuple(dict.fromkeys((getattr(HouseRules(), one.name), *(get_args(one.type) or (False, True)))))
        for one in fields(HouseRules)
    },
    "game": tuple(GAMES),
    "target": (10, 25, 50, 100),
    "rounds": tuple(range(1, 21)),
    "pot": ("round", "match"),
    "next_dealer": ("left", "winner", "left_of_winner"),
}
ALL_ROUND_OPTIONS: Final = ("game", *(one.name for one in fields(HouseRules) if one.name != "game"))
MATCH_OPTIONS: Final = ("target", "rounds", "pot", "next_dealer")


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


def _check_option(name: str, value: object, rules: "Rules") -> None:
    choices = ALL_CHOICES[name]
    # The type is compared too, because 1 == True.
    if type(value) is not type(choices[0]) or value not in choices:
        allowed = ", ".join(str(choice).lower() for choice in choices)
        raise InvalidRules(f"the option {name} must be one of {allowed}, not {value!r:.40}")
    if value != choices[0] and not rules.applies(name):
        raise UnmetNeed(name) if name in rules.rulebook.options else NotInGame(name, rules.game)


@dataclass(frozen=True, slots=True)
class Rules(HouseRules):
    """The options of one round. The defaults are the classic game."""

    def __post_init__(self) -> None:
        for name in ALL_ROUND_OPTIONS:
            _check_option(name, getattr(self, name), self)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        for name in options:
            if name not in ALL_ROUND_OPTIONS:
                raise InvalidRules(f"{name!r:.40} is not an option; they are {', '.join(ALL_ROUND_OPTIONS)}")
        rules = cls(**options)
        # Other options' defaults hold in every game, but accepting `ace` here would wrongly promise high aces.
        if "ace" in options and not rules.applies("ace"):
            raise NotInGame("ace", rules.game)
        return rules

    def options(self) -> dict[str, Value]:
        """The options that differ from the default."""
        return {name: value for name in ALL_ROUND_OPTIONS if (value := getattr(self, name)) != ALL_CHOICES[name][0]}

    @property
    def rulebook(self) -> Rulebook:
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
        if type(seats) is not int or seats not in allowed:
            table = "a table" if allowed == Rulebook.seats else f"a table of {self.rulebook.name}"
            raise InvalidRules(f"{table} has {allowed[0]} to {allowed[-1]} seats, not {seats!r:.40}")
        if self.teams and seats not in TEAM_SEATS:
            raise UnmetNeed("teams")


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
