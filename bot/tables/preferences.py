"""What a person has chosen for themselves, in every server."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any, Final

from bot.cpu.levels import Level
from bot.errors import Refused
from bot.game.games import GAMES
from bot.game.rules import Value

#: No preference: use the server's default game, or the person's Discord language.
ANY: Final = "any"
#: Every preference's values, the default first. The language is any Discord locale, so it is not listed.
CHOICES: Final[dict[str, tuple[Value, ...]]] = {
    "hand": ("full", "short"),
    "rows": ("cards", "text"),
    "auto_pass": (False, True),
    "auto_play": (False, True),
    "pings": (True, False),
    "deck": ("four", "two"),
    "level": (Level.NORMAL.value, *(level.value for level in Level if level is not Level.NORMAL)),
    "game": (ANY, *GAMES),
    "private": (False, True),
    "challenges": (True, False),
}


@dataclass(frozen=True, slots=True)
class Preferences:
    hand: str = "full"
    #: These two are None until the person has chosen. Until then, the bot offers to turn them on.
    auto_pass: bool | None = None
    auto_play: bool | None = None
    pings: bool = True
    deck: str = "four"
    level: str = Level.NORMAL.value
    private: bool = False
    challenges: bool = True
    game: str = ANY
    language: str = ANY
    rows: str = "cards"

    def values(self) -> dict[str, Value]:
        return {name: getattr(self, name) for name in CHOICES} | {
            name: bool(getattr(self, name)) for name in ("auto_pass", "auto_play")
        }

    def changed(self, changes: Mapping[str, Any]) -> "Preferences":
        if not all(_is_choice(name, value) for name, value in changes.items()):
            raise Refused("bad_option")
        return replace(self, **changes)

    def dumps(self) -> str:
        return json.dumps({name: value for name, value in asdict(self).items() if value != getattr(USUAL, name)})


USUAL: Final = Preferences()


def _is_choice(name: str, value: Any) -> bool:
    if name == "language":
        return value == ANY or bool(re.fullmatch(r"[a-z]{2}(-\w{2,3})?", str(value)))
    return value in CHOICES.get(name, ())


@lru_cache(maxsize=512)
def loads(text: str | None) -> Preferences:
    """Parse stored preferences, ignoring any that only a newer release knows."""
    stored = json.loads(text or "{}")
    return Preferences(**{name: value for name, value in stored.items() if _is_choice(name, value)})
