"""Everything that can be chosen for a table: the rules, and how it is run and shown."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Final

from bot.game import rules
from bot.game.rules import MATCH_OPTIONS, NEEDS_SCORING, PRESETS, ROUND_OPTIONS, MatchRules, Rules, Value
from bot.tables.errors import Refused

TABLE_OPTIONS: Final = ("clock", "auto_pass", "board")
#: Every option's values, the default first. The clock is in seconds.
CHOICES: Final[dict[str, tuple[Value, ...]]] = {
    **rules.CHOICES,
    "clock": (120, 30, 60, 300, 900, 3600, 14_400, 43_200, 86_400),
    "auto_pass": (False, True),
    "board": ("full", "compact"),
}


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

    def values(self) -> dict[str, Value]:
        owners = ((self.rules, ROUND_OPTIONS), (self.match, MATCH_OPTIONS), (self, TABLE_OPTIONS))
        return {name: getattr(owner, name) for owner, names in owners for name in names}

    def applies(self, name: str) -> bool:
        """Whether an option means anything under the present scoring."""
        return self.rules.scoring in NEEDS_SCORING.get(name, (self.rules.scoring,))

    def changed(self, changes: Mapping[str, Value]) -> "Options":
        """Apply a `preset`, then single options. Options that a new scoring strands go back to default."""
        values, changes = self.values(), dict(changes)
        if "preset" in changes:
            preset = PRESETS.get(str(changes.pop("preset")))
            if preset is None:
                raise Refused("bad_option")
            values |= {name: getattr(preset, name) for name in ROUND_OPTIONS}
        if any(value not in CHOICES.get(name, ()) for name, value in changes.items()):
            raise Refused("bad_option")
        scoring = changes.get("scoring", values["scoring"])
        values |= {name: CHOICES[name][0] for name, needs in NEEDS_SCORING.items() if scoring not in needs}
        if "target" in changes and scoring != "points":
            raise Refused("needs_target")
        try:
            return _from_values(values | changes)
        except rules.UnmetNeed as error:
            raise Refused(f"needs_{error.option}") from error

    def check_seats(self, seats: int) -> None:
        try:
            self.rules.check_seats(seats)
        except rules.UnmetNeed as error:
            raise Refused("needs_teams", seats=seats) from error
        except rules.InvalidRules as error:
            raise Refused("too_few" if seats < rules.MIN_SEATS else "table_full") from error

    def likely_rounds(self, seats: int) -> int:
        """About how many rounds a points match takes."""
        # Points a round for the highest total, from play between `normal` CPUs.
        pace = 3.2 if self.rules.teams else 1.8 if seats == 2 else 2.15
        return max(1, round(self.match.target / pace))

    def dumps(self) -> str:
        return json.dumps({name: value for name, value in self.values().items() if value != CHOICES[name][0]})


@lru_cache(maxsize=512)
def loads(text: str) -> Options:
    return _from_values(Options().values() | json.loads(text))


def _from_values(values: Mapping[str, Any]) -> Options:
    def pick(names: tuple[str, ...]) -> dict[str, Any]:
        return {name: values[name] for name in names}

    return Options(MatchRules(Rules(**pick(ROUND_OPTIONS)), **pick(MATCH_OPTIONS)), **pick(TABLE_OPTIONS))
