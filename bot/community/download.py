"""Formatting a person's stored data as JSON for them to download."""

import json
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any, Final

from bot.coaching.puzzles import puzzle
from bot.game.records import to_record
from bot.stats.totals import read_rating
from bot.tables.mistakes import read_mistakes

_JSON: Final = ("record", "options", "choices", "misses", "arrival")
#: Columns that are written as strings, since JavaScript would round a 64-bit number.
_IDS: Final = ("user_id", "guild_id", "role_id", "channel_id", "parent_id")
_DAYS: Final = ("day", "daily_day", "daily_forgiven", "forgiven")
_TIMES: Final = ("created_at", "finished_at", "done_at", "quiet_until", "due_at", "pinged_at", "queued_at")
_ENCODER: Final = json.JSONEncoder(ensure_ascii=False)


def _report(report: dict[str, Any]) -> dict[str, Any]:
    slip = report.get("puzzle")
    return {**report, "puzzle": to_record(puzzle.loads(slip).position) if slip else None}


def _script(script: dict[str, Any]) -> dict[str, Any]:
    return {name: script[name] for name in ("source", "number", "counts")}


#: Columns that hold a puzzle, which can be set again, each with a function that leaves out the solution.
_WITHOUT_SOLUTION: Final = {"report": _report, "script": _script}


def as_json(data: dict[str, list[dict[str, Any]]]) -> bytes:
    """One line a row, so that a long history stays short enough to scroll."""
    sections = []
    for name, rows in data.items():
        lines = ",".join(f"\n    {_ENCODER.encode(_readable(row))}" for row in rows)
        sections.append(f'  "{name}": [{lines}\n  ]' if rows else f'  "{name}": []')
    return ("{\n" + ",\n".join(sections) + "\n}\n").encode()


def _readable(row: dict[str, Any]) -> dict[str, Any]:
    shown = {column: value if value is None else _value(column, value) for column, value in row.items()}
    if row.get("rating_order") is not None:
        shown["rating"], shown["provisional"] = read_rating(row["rating_order"])
    return shown


def _value(column: str, value: Any) -> Any:
    if column in _JSON:
        try:
            return json.loads(value)
        except ValueError:  # a game that was set aside as unreadable
            return value
    if column in _WITHOUT_SOLUTION:
        try:
            return _WITHOUT_SOLUTION[column](json.loads(value))
        except (ValueError, TypeError, KeyError):  # the solution cannot be picked out of damaged text
            return None
    if column == "mistakes":
        with suppress(ValueError, LookupError):  # damaged text is given as it is
            return [{"move": one.at + 1, "card": str(one.move)} for one in read_mistakes(value)]
    if column in _DAYS:
        return date.fromordinal(value).isoformat() if value else None
    if column in _TIMES:
        return datetime.fromtimestamp(value, UTC).isoformat(timespec="seconds")
    return str(value) if column in _IDS else value
