"""Looking up texts in one language's catalogue, and formatting numbers, dates and lists for that language."""

import tomllib
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property, lru_cache
from importlib.resources import files
from typing import Any, Final, Literal

from babel import Locale, dates, lists, numbers

FOLDER: Final = files(__package__)
_FORMS: Final = {"zero", "one", "two", "few", "many", "other"}

_Entry = str | dict[str, str]


def read(code: str) -> dict[str, Any]:
    return tomllib.loads(FOLDER.joinpath(f"{code}.toml").read_text("utf-8"))


def flattened(section: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, _Entry]]:
    for name, entry in section.items():
        if isinstance(entry, dict) and not entry.keys() <= _FORMS:
            yield from flattened(entry, f"{prefix}{name}.")
        else:
            yield prefix + name, entry


class Words:
    """One language's texts, called with a dotted key. Screens take it as `say`, since a move has several readers."""

    def __init__(self, code: str, catalogue: dict[str, Any], fallback: "Words | None" = None) -> None:
        self.code = code
        self._entries = dict(flattened(catalogue))
        self._fallback = fallback

    @cached_property
    def _locale(self) -> Locale:
        # Our English is British, with no comma before "and". A locale's data is a megabyte, so it loads on first use.
        return Locale.parse("en-GB" if self.code == "en" else self.code, sep="-")

    def __call__(self, key: str, /, **values: object) -> str:
        """The text at a key. The value `count` chooses among an entry's plural forms."""
        if self._fallback and key not in self._entries:
            return self._fallback(key, **values)
        entry = self._entries[key]
        if not values and isinstance(entry, str):
            return entry
        count = values.get("count")
        if isinstance(entry, dict):
            form = _form(self, count if isinstance(count, int) else 0, key.startswith("ordinal."))
            entry = entry.get(form) or entry["other"]
        if isinstance(count, int):
            values["count"] = self.number(count)
        if isinstance(day := values.get("day"), date):
            values["day"] = self.day(day)
        return entry.format_map(values)

    def place(self, place: int) -> str:
        return self("ordinal.place", count=place)

    def number(self, number: float) -> str:
        """Format a number with at most one decimal place."""
        if isinstance(number, int) and 0 <= number < 1000:
            return str(number)  # the same in every locale, and faster than Babel
        return numbers.format_decimal(number, "#,##0.#", self._locale)

    def average(self, number: float) -> str:
        """With two decimal places, which is enough to tell apart any two that a review calls different."""
        return numbers.format_decimal(number, "0.00", self._locale)

    def signed(self, number: int) -> str:
        return f"+{self.number(number)}" if number > 0 else self.number(number)

    def percent(self, share: float) -> str:
        return numbers.format_percent(round(share, 2), locale=self._locale)

    def day(self, day: date) -> str:
        return dates.format_date(day, locale=self._locale)

    def month(self, day: date) -> str:
        return dates.format_skeleton("yMMMM", day, locale=self._locale)

    def listed(self, items: Iterable[str], word: Literal["and", "or"] = "and") -> str:
        """`a, b and c`."""
        # Babel joins by str.format, which leaves braces in an item as they are.
        return lists.format_list(list(items), "or" if word == "or" else "standard", self._locale)

    def commas(self, items: Iterable[str | None]) -> str:
        return self("format.comma").join(filter(None, items))

    def sentences(self, *sentences: str | None) -> str:
        return self("format.space").join(filter(None, sentences))

    def setting(self, name: str, value: str) -> str:
        return self("format.setting", name=name, value=value)


@lru_cache(maxsize=1024)
def _form(words: Words, count: int, ordinal: bool) -> str:
    locale = words._locale  # noqa: SLF001 - Words is defined in this module
    if ordinal:
        return locale.ordinal_form(count)
    return (count == 0 and words("language.zero_form")) or locale.plural_form(count)
