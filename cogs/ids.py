"""Custom ids: `ft:<action>:<argument>…`. They hold all that a click needs, so old buttons outlive restarts.

Only a move button's id may end in a move.
"""

import re
from collections.abc import Callable, Collection
from datetime import date
from typing import Final

from bot.game.cards import parse_move
from bot.tables.errors import Refused
from bot.tables.options import CHOICES
from bot.tables.stats import PERIODS, RANKINGS

PREFIX: Final = "ft"


def _number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,19}", text) or int(text) >= 2**63:
        raise ValueError(text)
    return int(text)


def _one_of(choices: Collection[str]) -> Callable[[str], str]:
    def check(text: str) -> str:
        if text not in choices:
            raise ValueError(text)
        return text

    return check


_GAME: Final = (_number,)
#: Game, seat, round, moves made so far, and the move.
_MOVE: Final = (_number, _number, _number, _number, parse_move)
_OPTION: Final = _one_of(("preset", *CHOICES))
#: Tells apart buttons of one message that lead to the same place.
_TAG: Final = _one_of(("open", "first", "back", "on", "key", "earlier", "later", "switch"))

ARGUMENTS: Final[dict[str, tuple[Callable[[str], object], ...]]] = {
    "move": _MOVE,
    "foul": _MOVE,
    **dict.fromkeys(("hand", "bring", "hint", "back", "leave", "end", "agree", "rematch", "record"), _GAME),
    **dict.fromkeys(("join", "stand", "deal", "cpu", "remove", "options"), _GAME),
    **dict.fromkeys(("rules", "daily", "export", "forget", "cancel"), ()),
    "next": (_number, _number),
    "review": (_number, _number, _number, _TAG),
    "option": (_number, _OPTION),
    "default": (_OPTION,),
    "stats": (_number, _one_of(RANKINGS), _one_of(PERIODS), _number, _TAG),
    "rank": (_number, _one_of(PERIODS)),
    "share": (date.fromisoformat,),
    "erase": (_number,),
}


def make(action: str, *arguments: object) -> str:
    return ":".join((PREFIX, action, *map(str, arguments)))


def parse(custom_id: str) -> tuple[str, list[object]]:
    """The action and its arguments, or raise Refused."""
    try:
        prefix, action, *texts = custom_id.split(":")
        if prefix == PREFIX:
            return action, [read(text) for read, text in zip(ARGUMENTS[action], texts, strict=True)]
    except (ValueError, KeyError):
        pass
    raise Refused("bad_button")
