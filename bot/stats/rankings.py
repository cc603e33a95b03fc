"""The ways to rank a leaderboard. Other code asks a ranking what it needs to know, and never compares its name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Final, Literal

from bot.stats.totals import FIRST_GAME, PEOPLE
from db.stats import leaderboards


@dataclass(frozen=True, slots=True)
class Ranking:
    #: Says who is on the board and in what order, given the server, the key of the totals and the day's number.
    query: Callable[[int, str, int], leaderboards.RankingQuery]
    #: Whose totals it reads: one game's, `PEOPLE` for games with no CPU, or None for all games added up.
    game: str | None = FIRST_GAME
    #: Whether the reader may choose another game.
    by_game: bool = False
    #: What it covers: any month or season, only the `present` (as a streak does), or one `day`.
    covers: Literal["period", "present", "day"] = "period"


#: Menus list them in this order. Buttons on old messages hold these names, so none may change.
RANKINGS: Final = {
    "wins": Ranking(leaderboards.by_wins, game=None, by_game=True),
    "rating": Ranking(partial(leaderboards.by_total, "rating_order"), by_game=True),
    "chips": Ranking(partial(leaderboards.by_total, "chips")),
    "daily": Ranking(leaderboards.by_daily_streak, covers="present"),
    "today": Ranking(leaderboards.by_daily_deal, covers="day"),
    "people": Ranking(leaderboards.by_wins, game=PEOPLE),
}
