"""Leaderboards."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, Final

import discord

from bot.game.rules import PRESETS
from bot.stats.rankings import RANKINGS
from bot.stats.service import PERIODS, Leaderboard, LeaderboardRow
from bot.stats.totals import read_rating
from bot.tables.options import FORMS
from cogs import buttons
from cogs.screens.common.names import bold_name, short_names, shown_name
from cogs.screens.common.parts import GREEN, MEDALS, Control, Screen, controls, dotted, paragraphs
from cogs.screens.menus import Choice, menu_row
from cogs.screens.tables.daily import attempt_outcome
from cogs.screens.tables.scoresheet import net_chips, tier
from cogs.wording import Words

RECENT_GAMES: Final = 5
EVERY_GAME: Final = "all"


def leaderboard(board: Leaderboard, owner: int, say: Words, *, more: bool = False) -> Screen:
    """A leaderboard page. Only `owner` can turn this message's pages, since it shows the owner's rank."""
    elsewhere = [board.own] if board.own and board.own.user_id not in [one.user_id for one in board.entries] else []
    entries = [*board.entries, *elsewhere]
    lines = [
        line + " ◂" * (entry.user_id == owner)
        for entry, line in zip(entries, entry_lines(board.ranking, entries, say), strict=True)
    ]
    if elsewhere:
        lines.insert(-1, f"\n**{say('stats.own')}**")
    named = say("stats.of_day", day=board.day) if board.day else say(f"stats.ranking.{board.ranking}")
    embed = discord.Embed(
        title=dotted(game_title(board.game, say), named),
        description=paragraphs(champions(board, say), lines) if board.entries else _empty(board, say),
        colour=GREEN,
    )
    embed.set_footer(
        text=dotted(
            None if board.day else period_name(board.period, say),
            say("stats.page", page=board.page, pages=board.pages) if board.pages > 1 else None,
            say("stats.provisional_note") if board.ranking == "rating" else None,
        )
    )
    return Screen(embed=embed, view=controls(*_controls(board, owner, say, more=more)))


def _controls(board: Leaderboard, owner: int, say: Words, *, more: bool) -> list[list[Control]]:
    """Past periods, the menu of games and Download come with `more`."""
    ranking, how, period, page = board.ranking, RANKINGS[board.ranking], board.period, board.page
    game = board.game if how.by_game else None

    def to(label: str, span: str, number: int, tag: str) -> Control:
        button = buttons.stats.but(label, enabled=1 <= number <= board.pages)
        return button(say, owner, ranking, span, number, tag, game, board.day)

    row = [to("previous", period, page - 1, "back"), to("next", period, page + 1, "on")] if board.pages > 1 else []
    if not board.day:
        row.append(to("this_month", "month", 1, "switch") if period == "all" else to("all_time", "all", 1, "switch"))
    rankings = [Choice(name, say(f"stats.ranking.{name}")) for name in RANKINGS]
    ranked_by = None if board.day else ranking
    by_ranking = menu_row(say("stats.rank_by"), rankings, buttons.rank.id(owner, period, game), chosen=ranked_by)
    if not more:
        return [[*row, to("more", period, page, "more")], by_ranking]
    times: list[Control] = []
    if (span := board.span) and how.covers == "period":
        times += [
            to(tag, target, 1, tag) for tag, target in (("earlier", span.earlier), ("later", span.later)) if target
        ]
        times += [to("this_season", "season", 1, "season")] * bool(span.season and period != "season")
    games = [Choice(one, game_title(one, say)) for one in (FORMS if how.game else (EVERY_GAME, *FORMS))]
    menu_id = buttons.filter_games.id(owner, ranking, period)
    by_game = menu_row(say("option.game.name"), games, menu_id, chosen=game or EVERY_GAME) if how.by_game else []
    download = [buttons.download_board(say, ranking, period, game, board.day)] * bool(board.entries)
    return [[*row, *download], times, by_ranking, by_game]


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
    return say(f"game.{game}.name") if game in FORMS else say("stats.every_game")


def _empty(board: Leaderboard, say: Words) -> str:
    if board.period not in ("all", "month") and not board.day:
        return say("stats.empty_season" if board.period == "season" else "stats.empty_past")
    key = "empty_month" if board.period == "month" and not board.day else "empty"
    people_only = RANKINGS[board.ranking].people_only
    if people_only and board.game:
        return say("stats.empty_people_of", game=game_title(board.game, say))
    if not (people_only or board.game):
        return say(f"stats.{key}.any")
    return say(f"stats.{key}.{board.ranking}", **game_to_start(board.game, say))


def game_to_start(game: str | None, say: Words) -> dict[str, str]:
    """A game's title, and the option of `/fantan start` that deals it."""
    title = game_title(game, say)
    return {"game": title, "option": f"preset:{say(f'preset.{game}')}" if game in PRESETS else f"game:{title}"}


def win_record(figures: Mapping[str, Any], say: Words) -> dict[str, str]:
    wins, games = figures["wins"], figures["games"]
    return {
        "wins": say("count.wins", count=wins),
        "games": say("count.games", count=games),
        "rate": say.percent(wins / games),
    }


def _wins(figures: Mapping[str, Any], say: Words) -> tuple[str, bool]:
    record = win_record(figures, say)
    return say("format.aside", text=record["wins"], note=record["rate"]), figures["wins"] > 0


def _rating(figures: Mapping[str, Any], say: Words) -> tuple[str, bool]:
    rating, provisional = read_rating(figures["rating_order"])
    return say("stats.provisional", rating=rating) if provisional else f"{rating} {tier(rating, say)}", not provisional


#: For each of `RANKINGS`, a function from a person's row of the ranking's query to the words after their name, and
#: whether those are worth a medal.
_FIGURES: Final[dict[str, Callable[[Mapping[str, Any], Words], tuple[str, bool]]]] = {
    "wins": _wins,
    "rating": _rating,
    "chips": lambda row, say: (net_chips(row["chips"], say), row["chips"] > 0),
    "daily": lambda row, say: (say("count.days", count=row["daily_streak"]), True),
    "today": lambda row, say: (attempt_outcome(row["won"], row["held"], row["lives"], say), bool(row["won"])),
    "people": _wins,
    "puzzles": lambda row, say: (say("stats.puzzles", count=row["puzzle_run"]), True),
}


def entry_lines(ranking: str, entries: Sequence[LeaderboardRow], say: Words) -> list[str]:
    lines = []
    for entry, name in zip(entries, short_names([shown_name(one.who, say) for one in entries], say), strict=True):
        figure, worthy = _FIGURES[ranking](entry.figures, say)
        medal = MEDALS.get(entry.place) if worthy else None
        lines.append(f"{medal or f'`{entry.place}`'} {name} · {figure}")
    return lines
