"""A leaderboard or a tournament's standings, as the rows of a spreadsheet."""

from collections.abc import Mapping, Sequence
from typing import Any, Final

from bot.stats.service import Leaderboard
from bot.stats.totals import read_rating
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import Tournament
from cogs.screens.common.names import distinct_names
from cogs.wording import Words

#: The columns of each ranking that has more to show than the figure that it ranks by.
COLUMNS: Final = {
    "wins": ("wins", "games", "streak"),
    "people": ("wins", "games", "streak"),
    "rating": ("rating", "provisional", "rated_games"),
    "daily": ("daily_streak", "days_won"),
    "today": ("won", "until_move", "lives"),
}


def leaderboard_rows(board: Leaderboard, say: Words) -> list[Sequence[object]]:
    columns = COLUMNS.get(board.ranking, ())
    titles = [say(f"column.{name}") for name in columns] or [say(f"stats.ranking.{board.ranking}")]
    names = distinct_names([entry.who for entry in board.entries], say)
    rows = [
        (entry.place, name, *(_figure(entry.figures, one) for one in columns or ["figure"]))
        for entry, name in zip(board.entries, names, strict=True)
    ]
    return [(say("column.place"), say("column.name"), *titles), *rows]


def _figure(figures: Mapping[str, Any], column: str) -> int | None:
    if column in ("rating", "provisional"):
        return int(read_rating(figures["rating_order"])[column == "provisional"])
    if column == "until_move":
        return None if figures["won"] else 2 * int(figures["held"]) + 1
    return int(figures[column])


def standings_rows(tournament: Tournament, say: Words) -> list[Sequence[object]]:
    standings = FORMATS[tournament.terms.format].standings(tournament)
    names = distinct_names([tournament.identity(one.entry) for one in standings], say)
    rows = [(one.place, name, one.points, one.played) for one, name in zip(standings, names, strict=True)]
    return [(say("column.place"), say("column.name"), say("column.points"), say("column.played")), *rows]
