"""The stretches of time that a leaderboard can cover, and stepping between them."""

from datetime import date, timedelta
from typing import NamedTuple, Self


class Span(NamedTuple):
    #: The name in a button's id: `all`, `month` or `season` for a span in progress, or else the same as `key`.
    name: str
    #: The key of the stored totals: `all`, a month such as `2026-03`, or a season such as `s2`.
    key: str
    earlier: str | None = None
    later: str | None = None
    #: The server's present season, or 0.
    season: int = 0

    @property
    def past(self) -> bool:
        return self.name == self.key != "all"

    @classmethod
    def of(cls, name: str | None, today: date, season: int, first_month: str) -> Self:
        """Look up a span by name. A future span gives the current one; None gives the season, or else all time."""
        name = name or "season"
        if name == "all" or (name.startswith("s") and not season):
            return cls("all", "all", season=season)
        if name.startswith("s"):
            number = season if name == "season" else min(int(name[1:]), season)
            earlier, later = f"s{number - 1}" if number > 1 else None, f"s{number + 1}" if number < season else None
            return cls(f"s{number}" if later else "season", f"s{number}", earlier, later, season)
        month = today.replace(day=1)
        start = month if name == "month" else min(date.fromisoformat(f"{name}-01"), month)
        before, after = f"{start - timedelta(days=1):%Y-%m}", f"{start + timedelta(days=31):%Y-%m}"
        earlier = before if first_month and first_month <= before else None
        if start == month:
            return cls("month", f"{start:%Y-%m}", earlier, None, season)
        return cls(f"{start:%Y-%m}", f"{start:%Y-%m}", earlier, after, season)
