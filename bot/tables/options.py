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
from bot.game.rules import ALL_ROUND_OPTIONS, MATCH_OPTIONS, NEEDS_SCORING, PRESETS, MatchRules, Rules, Value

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

    def values(self) -> dict[str, Value]:
        owners = ((self.rules, ALL_ROUND_OPTIONS), (self.match, MATCH_OPTIONS), (self, TABLE_OPTIONS))
        return {name: getattr(owner, name) for owner, names in owners for name in names}

    def applies(self, name: str) -> bool:
        """Whether an option means anything in this game, under the present scoring."""
        if name == "preset":
            return self.rules.game == Rules().game
        if name == "auto_pass":
            return not self.rules.rulebook.has_discards  # nobody passes there
        return name in TABLE_OPTIONS or self.rules.applies(name)

    def changed(self, changes: Mapping[str, Value]) -> "Options":
        """Apply a `preset`, then single options. Options that the resulting game or scoring lacks are reset."""
        values, changes = self.values(), dict(changes)
        if preset_name := changes.pop("preset", None):
            if preset_name not in PRESETS:
                raise Refused("bad_option")
            values |= {name: getattr(PRESETS[str(preset_name)], name) for name in ALL_ROUND_OPTIONS}
        if any(value not in CHOICES.get(name, ()) for name, value in changes.items()):
            raise Refused("bad_option")
        game, scoring = (changes.get(name, values[name]) for name in ("game", "scoring"))
        foreign = ["preset"] if preset_name and game != values["game"] else sorted(_foreign(game) & changes.keys())
        if foreign:
            raise Refused("not_in_game", option=foreign[0], game=game)
        if "target" in changes and scoring != "points":
            raise Refused("needs_target")
        try:
            return _from_values(values | _meaningless(game, scoring) | changes)
        except rules.UnmetNeed as error:
            raise Refused(cast(Reason, f"needs_{error.option}")) from error

    def under(self, asked: Mapping[str, Value]) -> "Options":
        """As `changed`, for defaults that nobody asked for: their scoring or game is dropped if it bars what was."""
        ignores_rounds = "rounds" in asked and self.rules.scoring == "points"  # even `rounds: 1`, which is not refused
        for dropped in ("scoring",) if ignores_rounds else (), ("scoring",), ("game",):
            with suppress(Refused):
                return self.changed({name: CHOICES[name][0] for name in dropped}).changed(asked)
        return self.changed(asked)

    def check_seats(self, seats: int) -> None:
        game = self.rules.rulebook
        try:
            self.rules.check_seats(seats)
        except rules.UnmetNeed as error:
            raise Refused("needs_teams", seats=seats) from error
        except rules.InvalidRules as error:
            if seats > game.seats[-1]:
                raise Refused("table_full") from error
            if game.seats[0] > sevens.MIN_SEATS:
                raise Refused("needs_more_seats", game=self.rules.game, fewest=game.seats[0], seats=seats) from error
            raise Refused("too_few") from error

    def likely_rounds(self, seats: int) -> int:
        """About how many rounds a points match takes."""
        # How much the highest total grows in a round, measured in play between `normal` CPUs.
        pace = 3.2 if self.rules.teams else 1.8 if seats == 2 else 2.15
        return max(1, round(self.match.target / pace))

    def code(self) -> str:
        """One character an option, to fit in a button's id. Options and values are only ever added at the end."""
        values = self.values()
        return "".join(_DIGITS[choices.index(values[name])] for name, choices in CHOICES.items())

    def dumps(self) -> str:
        return json.dumps({name: value for name, value in self.values().items() if value != CHOICES[name][0]})


def usual_cpus(options: Options) -> int:
    """The number of CPUs that plays best: three for teams or a game with its own score, one for a plain race."""
    return 3 if options.rules.rulebook.score_kind or options.rules.teams else 1


@lru_cache(maxsize=512)
def loads(text: str) -> Options:
    """Parse stored options, ignoring any that only a newer release knows."""
    values = Options().values() | {name: value for name, value in json.loads(text).items() if _knows(name, value)}
    return _from_values(values | _meaningless(values["game"], values["scoring"]))


@lru_cache(maxsize=512)
def known(text: str) -> bool:
    """Whether this release knows every one of these stored options."""
    return all(_knows(name, value) for name, value in dict(json.loads(text)).items())


def _foreign(game: Value) -> set[str]:
    """The options that belong to other games."""
    return set(rules.ALL_CHOICES).difference(("game", *GAMES[str(game)].options))


def _meaningless(game: Value, scoring: Value) -> dict[str, Value]:
    """The defaults of the options that mean nothing in this game, under this scoring."""
    foreign = _foreign(game)
    scoring = CHOICES["scoring"][0] if "scoring" in foreign else scoring
    unscored = [name for name, needs in NEEDS_SCORING.items() if scoring not in needs]
    return {name: CHOICES[name][0] for name in (*foreign, *unscored)}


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
