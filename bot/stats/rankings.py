"""The ways to rank a leaderboard. Other code asks a ranking what it needs to know, and never compares its name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Final, Literal

from bot.stats.totals import FIRST_GAME
from db.stats import leaderboards


@dataclass(frozen=True, slots=True)
class Ranking:
    #: Builds the query for who is listed and in what order, from the server id, the totals' key and the days.
    query: Callable[[int, str, leaderboards.Days], leaderboards.RankingQuery]
    #: The game whose totals are read, or None for all games added up.
    game: str | None = FIRST_GAME
    #: Whether the reader may choose another game. If so, and `game` is set, the server's default game replaces it.
    by_game: bool = False
    #: Whether only games with no CPU count.
    people_only: bool = False
    #: The time covered: a `period` (all time, a month or a season), only the `present` (a streak), or one `day`.
    covers: Literal["period", "present", "day"] = "period"


#: Menus list them in this order. Buttons on old messages hold these names, so none may change.
RANKINGS: Final = {
    "wins": Ranking(leaderboards.by_wins, game=None, by_game=True),
    "rating": Ranking(partial(leaderboards.by_total, "rating_order"), by_game=True),
    "chips": Ranking(partial(leaderboards.by_total, "chips")),
    "daily": Ranking(leaderboards.by_daily_streak, covers="present"),
    "today": Ranking(leaderboards.by_daily_deal, covers="day"),
    "people": Ranking(leaderboards.by_wins, game=None, by_game=True, people_only=True),
    "puzzles": Ranking(partial(leaderboards.by_total, "puzzle_run")),
}
