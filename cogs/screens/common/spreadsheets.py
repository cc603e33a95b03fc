"""A table as a CSV file that a spreadsheet opens as it is meant."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Final

from babel import Locale, dates, numbers

from cogs.screens.common.parts import Attachment, Screen
from cogs.wording import LANGUAGES

#: What spreadsheets call true and false, in their various languages.
_TRUTH_VALUES: Final = re.compile(
    "true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|vero|falso|tosi|epätosi|sant|falskt|sand|falsk|sann|usann"
    "|waar|onwaar|prawda|fałsz|pravda|nepravda|igaz|hamis|doğru|yanlış|истина|ложь",
    re.IGNORECASE,
)
_IN_NO_NUMBER: Final = frozenset("[]_@#")
#: A word of up to this many letters may be part of a number or a date, like `kr`, `USD`, `PM` or `年`.
_SHORT_WORD: Final = 3


def spreadsheet(filename: str, rows: Iterable[Sequence[object]], locale: str) -> Screen:
    """Excel expects a byte-order mark, and semicolons between cells where the reader's `locale` has a decimal comma."""

    def write() -> bytes:
        point, text = numbers.get_decimal_symbol(Locale.parse(locale, sep="-")), io.StringIO()
        separator, other = (";", ",") if point == "," else (",", ";")
        csv.writer(text, delimiter=separator).writerows([_cell(one, point, other) for one in row] for row in rows)
        return text.getvalue().encode("utf-8-sig")

    return Screen(attachment=Attachment(filename, write))


def _cell(value: object, point: str, other_separator: str) -> object:
    """An apostrophe goes before text that would not be read as text.

    A spreadsheet that splits the file at the other separator ignores our quotes, so each part is guarded like a cell.
    """
    if isinstance(value, float):
        return f"{value:g}".replace(".", point)
    if not isinstance(value, str):
        return value
    parts = re.split(f"(?<=[{other_separator}\t\r\n])", value)
    return "".join(part if _stays_text(part.rstrip(other_separator)) else f"'{part}" for part in parts)


def _stays_text(text: str) -> bool:
    """False for whatever a spreadsheet might take for a formula, a truth value, a number, an amount or a date."""
    text = unicodedata.normalize("NFKC", text).strip().casefold()
    if not text or (text[0].isascii() and not text[0].isalpha()) or _TRUTH_VALUES.fullmatch(text):
        return False
    if not any(char.isdigit() for char in text) or not _IN_NO_NUMBER.isdisjoint(text):
        return True
    return any(len(word) > _SHORT_WORD and word not in _calendar_words() for word in re.findall(r"[^\W\d]+", text))


@cache
def _calendar_words() -> frozenset[str]:
    """The names of months and weekdays in the bot's languages, whole and cut short."""
    names = (
        name.casefold()
        for language in LANGUAGES
        for look_up in (dates.get_month_names, dates.get_day_names)
        for context in ("format", "stand-alone")
        for name in look_up("wide", context, Locale.parse(language, sep="-")).values()
    )
    return frozenset(name[:length] for name in names for length in range(1, len(name) + 1))
