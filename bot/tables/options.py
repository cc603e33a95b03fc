"""Everything that can be chosen for a table: the rules, and how it is run and shown."""

import json
import string
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final, cast

from bot.errors import Reason, Refused
from bot.game import rules
from bot.game.games import GAMES, sevens
from bot.game.rules import ALL_ROUND_OPTIONS, MATCH_OPTIONS, NEEDS_SCORING, NO_TARGET, PRESETS, MatchRules, Rules, Value

TABLE_OPTIONS: Final = ("clock", "auto_pass", "board")
_FIRST_OPTIONS: Final = ("ace", "opening", "runs", "scoring", "passing", "card_penalty", "teams")
#: Every option's values, the default first. `Options.code` follows this order, so later house rules come last.
CHOICES: Final[dict[str, tuple[Value, ...]]] = {
    **{name: rules.ALL_CHOICES[name] for name in (*_FIRST_OPTIONS, *MATCH_OPTIONS)},
    "clock": (120, 30, 60, 300, 900, 3600, 14_400, 43_200, 86_400),  # seconds
    "auto_pass": (False, True),
    "board": ("full", "compact"),
    **rules.ALL_CHOICES,
}
#: The presets that have ratings of their own, and all that have: each is stored as a result's game.
_RATED_APART: Final = ("aces_low",)
FORMS: Final = (*GAMES, *_RATED_APART)
_PIPS_A_CARD: Final = 7
_DIGITS: Final = string.digits + string.ascii_lowercase


@dataclass(frozen=True, slots=True)
class Options:
    match: MatchRules = MatchRules()  # noqa: RUF009 - frozen, so safe to share
    clock: int = 120
    auto_pass: bool = False
    board: str = "full"

    @property
    def rules(self) -> Rules:
        return self.match.round

    @property
    def preset(self) -> str | None:
        return next((name for name, preset in PRESETS.items() if preset == self.rules), None)

    @property
    def rated(self) -> bool:
        """Whether these rules are rated: only presets and each game's default rules are."""
        return self.preset is not None or self.rules == Rules(game=self.rules.game)

    @property
    def form(self) -> str:
        """Which of `FORMS` results count under."""
        return next((name for name in _RATED_APART if name == self.preset), self.rules.game)

    def values(self) -> dict[str, Value]:
        owners = ((self.rules, ALL_ROUND_OPTIONS), (self.match, MATCH_OPTIONS), (self, TABLE_OPTIONS))
        return {name: getattr(owner, name) for owner, names in owners for name in names}

    def chosen(self, name: str) -> Value | None:
        """An option's value. A match has a target or a number of rounds, and None for the other."""
        if name == "target":
            return self.match.goal or None
        if name == "rounds" and self.match.goal:
            return None
        return self.values()[name]

    def changes(self) -> dict[str, Value]:
        """The options in force that differ from their defaults."""
        return {name: value for name, value in self.values().items() if CHOICES[name][0] != value != NO_TARGET}

    def choices(self, name: str) -> list[Value]:
        """The values to offer for an option, in this game."""
        if name == "target":
            default, *others = CHOICES[name]
            targets = [one for one in others if one != NO_TARGET and self.rules.can_score(name, one)]
            return targets if self.rules.score_kind == "pips" else [default, *targets]  # with pips it means no target
        return [one for one in CHOICES[name] if name in TABLE_OPTIONS or rules.offers(self.rules.game, name, one)]

    def applies(self, name: str) -> bool:
        """Whether an option means anything in this game, under the present scoring."""
        if name == "preset":
            return self.rules.game == Rules().game
        if name == "auto_pass":
            return not self.rules.rulebook.has_discards  # nobody passes there
        return name in TABLE_OPTIONS or self.rules.applies(name)

    def changed(self, changes: Mapping[str, Value]) -> "Options":
        """Apply a `preset`, then options. Another game begins in its usual form, and a scoring drops what it lacks."""
        values, changes = self.values(), dict(changes)
        if changes.get("target") == NO_TARGET:
            changes = {name: value for name, value in changes.items() if name != "target"} | {"rounds": 1}
        if preset_name := changes.pop("preset", None):
            if preset_name not in PRESETS:
                raise Refused("bad_option")
            values |= {name: getattr(PRESETS[str(preset_name)], name) for name in ALL_ROUND_OPTIONS}
        if any(value not in CHOICES.get(name, ()) for name, value in changes.items()):
            raise Refused("bad_option")
        game = str(changes.get("game", values["game"]))
        if preset_name and game != values["game"]:
            raise Refused("not_in_game", option="preset", game=game)
        for name, value in sorted(changes.items()):
            if name not in (*TABLE_OPTIONS, "game", *GAMES[game].options):
                raise Refused("not_in_game", option=name, game=game)
            if name not in TABLE_OPTIONS and not rules.offers(game, name, value):
                raise Refused("clash", pair={name: value, "game": game})
        if game != values["game"]:
            values |= {name: CHOICES[name][0] for name in (*ALL_ROUND_OPTIONS, "target")}
        asked = {name: changes[name] for name in ("game", "scoring") if name in changes}
        values = _meaningful(values | asked) | changes
        try:
            return _from_values(values | self._length(values, changes))
        except rules.UnmetNeed as error:
            raise Refused(cast(Reason, f"needs_{error.option}")) from error
        except rules.Clash as error:
            raise Refused("clash", pair=dict(error.pair)) from error

    def _length(self, values: Mapping[str, Value], changes: Mapping[str, Value]) -> dict[str, Value]:
        """Choosing a target or a number of rounds gives up the other. A change to points begins with their target."""
        if "target" in changes:
            if values["scoring"] != "points" and changes["target"] == CHOICES["target"][0]:
                raise Refused("needs_target")
            if changes.get("rounds", 1) != 1:
                raise Refused("clash", pair={name: changes[name] for name in ("rounds", "target")})
            return {"rounds": 1}
        if "rounds" in changes:
            return {"target": NO_TARGET if values["scoring"] == "points" else CHOICES["target"][0]}
        return {"rounds": 1} if values["scoring"] == "points" != self.rules.scoring else {}

    def under(self, asked: Mapping[str, Value]) -> "Options":
        """As `changed`, for defaults that nobody asked for: one of them is dropped if it bars what was."""
        for dropped in (), ("scoring",), ("teams",), ("pack",), ("game",):
            with suppress(Refused):
                return self.changed({name: CHOICES[name][0] for name in dropped}).changed(asked)
        return self.changed(asked)

    def check_seats(self, seats: int) -> None:
        allowed = self.rules.seats
        try:
            self.rules.check_seats(seats)
        except rules.UnmetNeed as error:
            raise Refused("needs_teams", seats=seats) from error
        except rules.InvalidRules as error:
            if seats > allowed[-1]:
                raise Refused("needs_fewer_seats", game=self.rules.game, most=allowed[-1]) from error
            if allowed[0] > sevens.MIN_SEATS:
                raise Refused("needs_more_seats", game=self.rules.game, fewest=allowed[0], seats=seats) from error
            raise Refused("too_few") from error

    def likely_rounds(self, seats: int) -> int:
        """About how many rounds a match with a target takes."""
        # How much the highest total grows in a round, measured in play between `normal` CPUs.
        pace = 3.2 if self.rules.teams else 1.8 if seats == 2 else 2.15
        pace *= (len(self.rules.deck) + 13) / 65  # fewer cards are left from a small pack
        return max(1, round(self.match.target / pace / (_PIPS_A_CARD if self.rules.score_kind == "pips" else 1)))

    def code(self) -> str:
        """One character an option, to fit in a button's id. Options and values are only ever added at the end."""
        values = self.values()
        return "".join(_DIGITS[choices.index(values[name])] for name, choices in CHOICES.items())

    def dumps(self) -> str:
        return json.dumps({name: value for name, value in self.values().items() if value != CHOICES[name][0]})


def usual_cpus(options: Options) -> int:
    """The number of CPUs that plays best: one for a plain Fan-Tan, and otherwise three."""
    return 1 if options.rules.game == Rules().game and not options.rules.teams else 3


@lru_cache(maxsize=512)
def loads(text: str) -> Options:
    """Parse stored options, ignoring any that only a newer release knows."""
    values = Options().values() | {name: value for name, value in json.loads(text).items() if _knows(name, value)}
    return _from_values(_meaningful(values))


@lru_cache(maxsize=512)
def known(text: str) -> bool:
    """Whether this release knows every one of these stored options."""
    return all(_knows(name, value) for name, value in dict(json.loads(text)).items())


def _meaningful(values: dict[str, Value]) -> dict[str, Value]:
    """The values, with the default for each that means nothing in their game or under their scoring."""
    game = str(values["game"])
    kept = {name: value for name, value in values.items() if name in TABLE_OPTIONS or rules.offers(game, name, value)}
    kind = GAMES[game].score_kind or kept.get("scoring", CHOICES["scoring"][0])
    return Options().values() | {rule[0]: rule[1] for rule in kept.items() if kind in NEEDS_SCORING.get(rule, (kind,))}


def _knows(name: str, value: object) -> bool:
    return value in CHOICES.get(name, ())


def from_code(code: str) -> Options:
    """The options that `Options.code` wrote, or raise ValueError."""
    try:
        chosen = {name: CHOICES[name][_DIGITS.index(digit)] for name, digit in zip(CHOICES, code, strict=False)}
    except IndexError:
        raise ValueError(code) from None
    return _from_values(Options().values() | chosen)


def _from_values(values: Mapping[str, Any]) -> Options:
    def pick(names: tuple[str, ...]) -> dict[str, Any]:
        return {name: values[name] for name in names}

    return Options(MatchRules(Rules(**pick(ALL_ROUND_OPTIONS)), **pick(MATCH_OPTIONS)), **pick(TABLE_OPTIONS))
