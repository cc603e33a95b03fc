"""Leaderboards."""

from collections.abc import Callable, Mapping
from datetime import date
from typing import Any, Final

import discord

from bot.game.games import GAMES
from bot.stats.rankings import RANKINGS
from bot.stats.service import PERIODS, Leaderboard, LeaderboardRow
from bot.stats.totals import read_rating
from cogs import buttons
from cogs.screens.common.names import bold_name
from cogs.screens.common.parts import GREEN, Control, Screen, controls, dotted, paragraphs
from cogs.screens.menus import Choice, menu_row
from cogs.screens.tables.daily import attempt_outcome
from cogs.screens.tables.scoresheet import net_chips, tier
from cogs.wording import Words

RECENT_GAMES: Final = 5
EVERY_GAME: Final = "all"


def leaderboard(board: Leaderboard, owner: int, say: Words) -> Screen:
    """A leaderboard page. Only `owner` can turn this message's pages, since it shows the owner's rank."""
    ranking, how, period = board.ranking, RANKINGS[board.ranking], board.period
    game = board.game if how.by_game else None
    lines = [entry_line(ranking, entry, period, say) for entry in board.entries]
    own = (
        [f"**{say('stats.own')}**", entry_line(ranking, board.own, period, say)]
        if board.own
        else [say("stats.unplaced")]
    )
    named = say("stats.of_day", day=board.day) if board.day else say(f"stats.ranking.{ranking}")
    embed = discord.Embed(
        title=dotted(game_title(board.game, say), named),
        description=paragraphs(champions(board, say), lines, own) if lines else _empty(board, say),
        colour=GREEN,
    )
    embed.set_footer(
        text=dotted(
            None if board.day else period_name(period, say),
            say("stats.page", page=board.page, pages=board.pages),
            say("stats.provisional_note") if ranking == "rating" else None,
        )
    )
    here, page = (owner, ranking), board.page
    row: list[Control] = [
        buttons.stats.but("previous", enabled=page > 1)(say, *here, period, page - 1, "back", game, board.day),
        buttons.stats.but("next", enabled=page < board.pages)(say, *here, period, page + 1, "on", game, board.day),
    ]
    if not board.day:
        label, other = ("this_month", "month") if period == "all" else ("all_time", "all")
        row.append(buttons.stats.but(label)(say, *here, other, 1, "switch", game))
    if lines:
        row.append(buttons.download_board(say, ranking, period, game, board.day))
    times: list[Control] = []
    if (span := board.span) and how.covers == "period":
        for tag, target in ("earlier", span.earlier), ("later", span.later):
            if target:
                times.append(buttons.stats.but(tag)(say, *here, target, 1, tag, game))
        if span.season and period != "season":
            times.append(buttons.stats.but("this_season")(say, *here, "season", 1, "season", game))
    rankings = [Choice(name, say(f"stats.ranking.{name}")) for name in RANKINGS]
    games = [Choice(one, game_title(one, say)) for one in (GAMES if how.game else (EVERY_GAME, *GAMES))]
    ranked_by = None if board.day else ranking
    by_ranking = menu_row(say("stats.rank_by"), rankings, buttons.rank.id(owner, period, game), chosen=ranked_by)
    by_game = menu_row(
        say("option.game.name"), games, buttons.filter_games.id(*here, period), chosen=game or EVERY_GAME
    )
    return Screen(embed=embed, view=controls(row, times, by_ranking, by_game if how.by_game else []))


def period_name(period: str, say: Words) -> str:
    if period in PERIODS:
        return say(f"stats.period.{period}")
    if period.startswith("s"):
        return say("stats.season", number=period[1:])
    return say.month(date.fromisoformat(f"{period}-01"))


def champions(board: Leaderboard, say: Words) -> str | None:
    if not (names := [bold_name(who, say) for who in board.champions]):
        return None
    return say("stats.champion", when=period_name(board.period, say), names=say.listed(names), count=len(names))


def game_title(game: str | None, say: Words) -> str:
    return say(f"game.{game}.name") if game in GAMES else say("stats.every_game")


def _empty(board: Leaderboard, say: Words) -> str:
    if board.period not in ("all", "month") and not board.day:
        return say("stats.empty_season" if board.period == "season" else "stats.empty_past")
    key = "empty_month" if board.period == "month" and not board.day else "empty"
    people_only = RANKINGS[board.ranking].people_only
    if people_only and board.game:
        return say("stats.empty_people_of", game=game_title(board.game, say))
    if not (people_only or board.game):
        return say(f"stats.{key}.any")
    return say(f"stats.{key}.{board.ranking}", game=game_title(board.game, say))


def win_record(figures: Mapping[str, Any], say: Words) -> dict[str, str]:
    wins, games = figures["wins"], figures["games"]
    return {
        "wins": say("count.wins", count=wins),
        "games": say("count.games", count=games),
        "rate": say.percent(wins / games),
    }


def _wins(figures: Mapping[str, Any], _period: str, say: Words) -> str:
    return say("stats.wins", **win_record(figures, say), streak=figures["streak"])


def _rating(figures: Mapping[str, Any], period: str, say: Words) -> str:
    rating, provisional = read_rating(figures["rating_order"])
    return say(
        "stats.rating_all" if period == "all" else "stats.rating_period",
        rating=say("stats.provisional", rating=rating) if provisional else f"{rating} {tier(rating, say)}",
        games=say("count.rated_games", count=figures["rated_games"]),
    )


def _daily_streak(figures: Mapping[str, Any], _period: str, say: Words) -> str:
    return say("stats.daily", days=say("count.days", count=figures["daily_streak"]), won=figures["days_won"])


#: For each of `RANKINGS`, a function from a person's row of the ranking's query to the words after their name.
_FIGURES: Final[dict[str, Callable[[Mapping[str, Any], str, Words], str]]] = {
    "wins": _wins,
    "rating": _rating,
    "chips": lambda figures, _period, say: net_chips(figures["chips"], say),
    "daily": _daily_streak,
    "today": lambda figures, _period, say: attempt_outcome(figures["won"], figures["held"], figures["lives"], say),
    "people": _wins,
    "puzzles": lambda figures, _period, say: say("stats.puzzles", count=figures["puzzle_run"]),
}


def entry_line(ranking: str, entry: LeaderboardRow, period: str, say: Words) -> str:
    return f"`{entry.place}` {bold_name(entry.who, say)} · {_FIGURES[ranking](entry.figures, period, say)}"
