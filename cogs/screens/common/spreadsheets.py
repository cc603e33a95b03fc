"""A table as a CSV file that a spreadsheet opens as it is meant."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Sequence

from babel import Locale, numbers

from cogs.screens.common.parts import Attachment, Screen


def spreadsheet(filename: str, rows: Iterable[Sequence[object]], locale: str) -> Screen:
    """Excel expects a byte-order mark, and semicolons between cells where the reader's `locale` has a decimal comma."""

    def write() -> bytes:
        point, text = numbers.get_decimal_symbol(Locale.parse(locale, sep="-")), io.StringIO()
        csv.writer(text, delimiter=";" if point == "," else ",").writerows(
            [_cell(one, point) for one in row] for row in rows
        )
        return text.getvalue().encode("utf-8-sig")

    return Screen(attachment=Attachment(filename, write))


def _cell(value: object, point: str) -> object:
    """An apostrophe goes before text that would be read as a formula, a number or a truth value."""
    if isinstance(value, float):
        return f"{value:g}".replace(".", point)
    if not isinstance(value, str):
        return value
    first = unicodedata.normalize("NFKC", value)[:1]
    return (
        f"'{value}"
        if (first.isascii() and not first.isalpha()) or first.isspace() or value.upper() in ("TRUE", "FALSE")
        else value
    )
