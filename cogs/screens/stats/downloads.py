"""A leaderboard or a tournament's standings, as the rows of a spreadsheet."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Final

from bot.stats.service import Leaderboard
from bot.stats.totals import read_rating
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import Entrant, Tournament
from cogs.wording import Words

#: The columns of each ranking that has more to show than the figure that it ranks by.
COLUMNS: Final = {
    "wins": ("wins", "games", "streak"),
    "people": ("wins", "games", "streak"),
    "rating": ("rating", "provisional", "rated_games"),
    "daily": ("daily_streak", "days_won"),
    "today": ("won", "until_move"),
}


def leaderboard_rows(board: Leaderboard, say: Words) -> list[Sequence[object]]:
    columns = COLUMNS.get(board.ranking, ())
    titles = [say(f"column.{name}") for name in columns] or [say(f"stats.ranking.{board.ranking}")]
    rows = [
        (
            entry.place,
            entry.name or say("name.unknown"),
            *(_figure(entry.figures, one) for one in columns or ["figure"]),
        )
        for entry in board.entries
    ]
    return [(say("column.place"), say("column.name"), *titles), *rows]


def _figure(figures: Mapping[str, Any], column: str) -> int | None:
    if column in ("rating", "provisional"):
        return int(read_rating(figures["rating_order"])[column == "provisional"])
    if column == "until_move":
        return None if figures["won"] else 2 * int(figures["held"]) + 1
    return int(figures[column])


def standings_rows(event: Tournament, hidden: Collection[int], say: Words) -> list[Sequence[object]]:
    """A hidden person's row has no name, so that the places and points still add up."""

    def name(entry: Entrant) -> str:
        return say("name.unknown") if entry.user_id in hidden else event.name_of(entry.number) or say("name.erased")

    rows = [(one.place, name(one.entry), one.points, one.played) for one in FORMATS[event.format].standings(event)]
    return [(say("column.place"), say("column.name"), say("column.points"), say("column.played")), *rows]
