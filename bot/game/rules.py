"""The checked rules of a round and of a match, and the presets."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, Final, Literal, Self, get_args

from bot.game.cards import DECK, JOKER, Line
from bot.game.games import GAMES
from bot.game.games.sevens import Rulebook
from bot.game.house_rules import HouseRules
from bot.game.layout import Layout
from bot.game.packs import Pack

TEAM_SEATS: Final = (4, 6, 8)
#: A pack of fewer than 52 cards is too small for more.
_SMALL_PACK_SEATS: Final = 6
#: The `target` of a match for points that is a number of rounds instead.
NO_TARGET: Final = 0

ScoreKind = Literal["none", "points", "chips", "pips", "places"]
Value = str | int | bool

#: The values of every option of a round or a match, the default first. Each game's `options` says which it takes.
ALL_CHOICES: Final[dict[str, tuple[Value, ...]]] = {
    **{
        one.name: tuple(dict.fromkeys((getattr(HouseRules(), one.name), *(get_args(one.type) or (False, True)))))
        for one in fields(HouseRules)
    },
    "game": tuple(GAMES),
    "target": (10, 25, 50, 100, 250, 500, NO_TARGET),
    "rounds": tuple(range(1, 21)),
    "pot": ("round", "match"),
    "next_dealer": ("left", "winner", "left_of_winner"),
}
ALL_ROUND_OPTIONS: Final = ("game", *(one.name for one in fields(HouseRules) if one.name != "game"))
MATCH_OPTIONS: Final = ("target", "rounds", "pot", "next_dealer")


#: The kinds of score under which a value means anything. These options fall away when the scoring changes.
NEEDS_SCORING: Final[dict[tuple[str, Value], tuple[str, ...]]] = {
    ("passing", "penalty"): ("chips",),
    ("card_penalty", True): ("chips",),
    ("pot", "match"): ("chips",),
    **{("target", value): ("points",) for value in (25, NO_TARGET)},
    **{("target", value): ("points", "pips") for value in (50, 100)},
    **{("target", value): ("pips",) for value in (250, 500)},
}
#: Pairs of rules that cannot be played together.
_CLASHES: Final[tuple[dict[str, Value], ...]] = ({"scoring": "places", "teams": True}, {"ace": "low", "pack": "32"})


class InvalidRules(ValueError):
    """The options describe no game that can be played."""


class UnmetNeed(InvalidRules):
    """`option` was chosen without the scoring or the seats that it needs."""

    def __init__(self, option: str, value: Value = True) -> None:
        need = "4, 6 or 8 seats" if option == "teams" else "scoring " + " or ".join(NEEDS_SCORING[option, value])
        super().__init__(f"the option {_written(option, value)} needs {need}")
        self.option = option


class NotInGame(InvalidRules):
    """`option` was chosen for a game that does not have it, or does not have that value of it."""

    def __init__(self, option: str, game: str, value: Value = True) -> None:
        super().__init__(f"the option {_written(option, value)} does not apply to {GAMES[game].name}")


class Clash(InvalidRules):
    """Two rules were chosen that exclude each other."""

    def __init__(self, pair: Mapping[str, Value]) -> None:
        super().__init__("the option " + " does not go with ".join(_written(*rule) for rule in pair.items()))
        self.pair = pair


def _written(option: str, value: Value) -> str:
    return option if value is True else f"{option} {value}"


def offers(game: str, name: str, value: Value) -> bool:
    """Whether a game has this value of an option, under some scoring. Every game has every default."""
    book = GAMES[game]
    is_its_own = name in book.options and value in book.narrowed.get(name, (value,))
    return is_its_own or name == "game" or value == ALL_CHOICES[name][0]


def _check_option(name: str, value: Value, rules: "Rules") -> None:
    choices = ALL_CHOICES[name]
    # The type is compared too, because 1 == True.
    known = type(value) is type(choices[0]) and value in choices
    if not known and (name == "game" or name in rules.rulebook.options):
        named = (rules.spelt(name, one) for one in choices if name == "game" or offers(rules.game, name, one))
        raise InvalidRules(f"the option {name} must be one of {', '.join(map(json.dumps, named))}, not {value!r:.40}")
    if not (known and offers(rules.game, name, value)):
        raise NotInGame(name, rules.game, value if name in rules.rulebook.options else True)
    if name != "game" and not rules.can_score(name, value):
        raise UnmetNeed(name, value)


@dataclass(frozen=True, slots=True)
class Rules(HouseRules):
    """The options of one round. The defaults are the classic game."""

    def __post_init__(self) -> None:
        for name in ALL_ROUND_OPTIONS:
            if name != "game" and (name, getattr(self, name)) in self.rulebook.usual.items():
                object.__setattr__(self, name, ALL_CHOICES[name][0])
            _check_option(name, getattr(self, name), self)
        for pair in _CLASHES:
            if all(getattr(self, name) == value for name, value in pair.items()):
                raise Clash(pair)

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        for name in options:
            if name not in ALL_ROUND_OPTIONS:
                raise InvalidRules(f"{name!r:.40} is not an option; they are {', '.join(ALL_ROUND_OPTIONS)}")
        rules = cls(**options)
        # Other options' defaults hold in every game, but these would wrongly promise high aces, or 52 cards.
        if "ace" in options and not rules.applies("ace"):
            raise NotInGame("ace", rules.game)
        if "pack" in options and not rules.applies("pack"):
            raise NotInGame("pack", rules.game)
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

    @property
    def first_layout(self) -> Layout:
        return _first_layout(self.rulebook, self)

    @property
    def pack_used(self) -> Pack:
        return self.first_layout.pack

    @property
    def deck(self) -> Line:
        """The cards that are dealt."""
        return self.pack_used.cards + (JOKER,) * self.joker

    @property
    def seats(self) -> range:
        allowed = self.rulebook.seats
        return allowed if len(self.deck) >= len(DECK) else range(allowed.start, _SMALL_PACK_SEATS + 1)

    @property
    def hides_passes(self) -> bool:
        """Whether a pass leaves the others unsure if a card fitted."""
        return self.passing == "three" or self.rulebook.pass_limit is not None

    def spelt(self, name: str, value: Value) -> Value:
        """A value as this game calls it."""
        usual = self.rulebook.usual if name != "game" else {}
        return usual[name] if name in usual and value == ALL_CHOICES[name][0] else value

    def can_score(self, name: str, value: Value) -> bool:
        return self.score_kind in NEEDS_SCORING.get((name, value), (self.score_kind,))

    def applies(self, option: str) -> bool:
        """Whether an option of a round or a match has any choice to offer in this game, with this scoring."""
        return any(offers(self.game, option, one) and self.can_score(option, one) for one in ALL_CHOICES[option][1:])

    def check_seats(self, seats: int) -> None:
        allowed = self.seats
        if type(seats) is not int or seats not in allowed:
            table = "a table" if allowed == Rulebook.seats else f"a table of {self.rulebook.name}"
            table += " with 32 cards" * (self.pack == "32")
            raise InvalidRules(f"{table} has {allowed[0]} to {allowed[-1]} seats, not {seats!r:.40}")
        if self.teams and seats not in TEAM_SEATS:
            raise UnmetNeed("teams")


@lru_cache(maxsize=256)
def _first_layout(book: Rulebook, rules: Rules) -> Layout:
    return book.first_layout(rules)


@dataclass(frozen=True, slots=True)
class MatchRules:
    """The options of a whole match."""

    round: Rules = Rules()
    #: Read `goal`: the default counts only for points, and only in a match that is not a number of rounds.
    target: int = 10
    rounds: int = 1
    pot: Literal["round", "match"] = "round"
    next_dealer: Literal["left", "winner", "left_of_winner"] = "left"

    def __post_init__(self) -> None:
        for name in MATCH_OPTIONS:
            _check_option(name, getattr(self, name), self.round)
        if self.rounds > 1 and self.target not in (ALL_CHOICES["target"][0], NO_TARGET):
            raise Clash({"rounds": self.rounds, "target": self.target})
        if self.rounds > 1 and self.round.scoring == "points":
            object.__setattr__(self, "target", NO_TARGET)

    @property
    def goal(self) -> int:
        """The total that ends the match, or 0 if it is a number of rounds."""
        return self.target if self.round.scoring == "points" or self.target != ALL_CHOICES["target"][0] else 0

    @property
    def single_round(self) -> bool:
        return self.rounds == 1 and not self.goal


PRESETS: Final = {
    "classic": Rules(),
    "family": Rules(opening="seven_of_diamonds", scoring="points"),
    "chips": Rules(scoring="chips"),
    "quick": Rules(runs=True),
    "aces_low": Rules(ace="low", opening="seven_of_diamonds"),
}
