"""What people are called on screens, escaped so that no name can act as markdown, a mention or a link."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Final

from bot.cpu.rivals import Rival
from bot.identity import Identity
from bot.tables.table import Table
from cogs.wording import Words

#: The widest that a name may be, in columns. A wide character takes two.
_WIDEST: Final = 32
#: The same, where a name must leave room for figures on one line of a phone.
_SHORT: Final = 13
#: A private hand or result has room for this many seats' whole names.
ROOMY_HAND: Final = 4
_MARKUP: Final = re.compile(r"[\\*_~`|<>\[\]:#]")
_DIRECTION_CONTROLS: Final = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# Discord links these even without a scheme.
_LINK_LIKE: Final = re.compile(r"(?<=\w)(?=\.\w{2,}/)|(?<=:)(?=//)|(?<=@)")
_TAGGED: Final = re.compile(r"\[\d+\]$")


def _narrowed(name: str, widest: int = _WIDEST) -> str:
    widths = accumulate(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in name)
    fitting = sum(width <= widest for width in widths)
    return name if fitting == len(name) else name[: fitting - 1].rstrip() + "…"


@lru_cache(maxsize=4096)
def plain(name: str | None, say: Words) -> str:
    """A name for a label or menu, which has no markdown: one line that cannot change the direction of nearby text."""
    shown = "".join(char for char in " ".join((name or "").split()) if unicodedata.category(char) not in ("Cc", "Cs"))
    shown = _narrowed(_DIRECTION_CONTROLS.sub("", shown).strip()) or say("name.unknown")
    right_to_left = any(unicodedata.bidirectional(char) in ("R", "AL", "AN") for char in shown)
    return f"\u2068{shown}\u2069" if right_to_left else shown


@lru_cache(maxsize=4096)
def bold(name: str | None, say: Words) -> str:
    """A name for message text: escaped, with mentions and links broken by a zero-width space."""
    return "**" + _MARKUP.sub(r"\\\g<0>", _LINK_LIKE.sub("\u200b", plain(name, say))) + "**"


def shown_name(who: Identity, say: Words, nameless: str | None = None) -> str:
    """What a person is called, not yet escaped. `nameless` is for someone whose name is not stored."""
    if who.user_id is None:
        return say("name.erased")
    if who.hidden:
        return say("name.unknown")
    return who.stored_name or nameless or say("name.unknown")


def bold_name(who: Identity, say: Words) -> str:
    return bold(shown_name(who, say), say)


def distinct_names(people: Sequence[Identity], say: Words) -> list[str]:
    """Names that all differ, not yet escaped. Namesakes get their ids, or their row's number if hidden or erased."""
    names = [shown_name(who, say) for who in people]
    # A spreadsheet's look-ups ignore case.
    keys = [unicodedata.normalize("NFKC", name).casefold() for name in names]
    counts = Counter(keys)
    return [
        f"{name} [{who.public_id or number}]" if counts[key] > 1 or _TAGGED.search(key) else name
        for number, (who, name, key) in enumerate(zip(people, names, keys, strict=True), 1)
    ]


def seat_name(table: Table, index: int, say: Words) -> str:
    """What a seat is called, not yet escaped. Hiding does not apply at a table, where rivals must know each other."""
    if rival := table.rivals[index]:
        return rival_name(rival, say)
    seat = table.seats[index]
    nameless = None if seat.name else say("name.seat", number=index + 1)
    return shown_name(Identity(seat.user_id, seat.name, hidden=False), say, nameless)


@lru_cache(maxsize=512)
def rival_name(rival: Rival, say: Words) -> str:
    """A CPU's face, name and level."""
    level = say("name.gentlest") if rival.offset < 0 else say(f"level.{rival.level}") + "+" * (rival.offset > 0)
    return say("format.aside", text=f"{rival.face} {rival.name}", note=level)


def seat_labels(table: Table, say: Words) -> list[str]:
    return [plain(seat_name(table, index, say), say) for index in range(len(table.seats))]


def seat_names(table: Table, say: Words) -> list[str]:
    return [bold(seat_name(table, index, say), say) for index in range(len(table.seats))]


def short_names(names: Sequence[str], say: Words) -> list[str]:
    """Names for a list with one line a person. Where two would begin alike, their ends are shown as well."""
    starts = [_narrowed(name, _SHORT) for name in names]
    both_ends = [_narrowed(name, _SHORT // 2 + 1)[:-1] + _narrowed(name[::-1], _SHORT // 2 + 1)[::-1] for name in names]

    def shortest(index: int) -> str:
        forms = (starts,) if starts[index] == names[index] else (starts, both_ends)
        return next((form[index] for form in forms if form.count(form[index]) == 1), names[index])

    return [bold(shortest(index), say) for index in range(len(names))]


def names_in_a_list(table: Table, say: Words, roomy: int = 2) -> list[str]:
    """As `seat_names`. With more seats than `roomy` they are short, and a CPU's has no level."""
    if len(table.seats) <= roomy:
        return seat_names(table, say)
    names = (f"{cpu.face} {cpu.name}" if cpu else seat_name(table, at, say) for at, cpu in enumerate(table.rivals))
    return _short_seat_names(tuple(names), say)


_short_seat_names = lru_cache(maxsize=2048)(short_names)  # a board is drawn at every move
