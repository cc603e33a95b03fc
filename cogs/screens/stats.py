"""Leaderboards and a player's page."""

from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from typing import Any, Final

import discord

from bot.cpu.levels import Level
from bot.game.games import GAMES
from bot.render.chart import draw_ratings
from bot.stats.rankings import RANKINGS
from bot.stats.service import PERIODS, Leaderboard, LeaderboardRow, PlayerPage
from bot.stats.totals import FIRST_GAME, read_rating
from cogs import buttons
from cogs.screens.names import bold
from cogs.screens.parts import (
    GREEN,
    Attachment,
    Control,
    Screen,
    controls,
    dotted,
    menu,
    paragraphs,
)
from cogs.screens.standings import net_chips
from cogs.wording import ENGLISH, Words

RECENT_GAMES: Final = 5
EVERY_GAME: Final = "all"


def leaderboard(board: Leaderboard, owner: int, say: Words = ENGLISH) -> Screen:
    """Only `owner` can turn this message's pages, since it shows their own place."""
    ranking, how, period = board.ranking, RANKINGS[board.ranking], board.period
    game = board.game if how.by_game else None
    lines = [_entry(ranking, entry, period, say) for entry in board.entries]
    own = [f"**{say('stats.own')}**", _entry(ranking, board.own, period, say)] if board.own else [say("stats.unplaced")]
    named = say("stats.of_day", day=board.day) if board.day else say(f"stats.ranking.{ranking}")
    embed = discord.Embed(
        title=dotted(_game_name(board.game, say), named),
        description=paragraphs(_champions(board, say), lines, own) if lines else _empty(board, say),
        colour=GREEN,
    )
    embed.set_footer(
        text=dotted(
            None if board.day else period_name(period, say),
            say("stats.page", page=board.page, pages=board.pages),
            say(note) if (note := _FOOTNOTES.get(ranking)) else None,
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
    times: list[Control] = []
    if (span := board.span) and how.covers == "period":
        for tag, target in ("earlier", span.earlier), ("later", span.later):
            if target:
                times.append(buttons.stats.but(tag)(say, *here, target, 1, tag, game))
        if span.season and period != "season":
            times.append(buttons.stats.but("this_season")(say, *here, "season", 1, "season", game))
    rankings = [
        discord.SelectOption(label=say(f"stats.ranking.{name}"), value=name, default=name == ranking and not board.day)
        for name in RANKINGS
    ]
    games = [
        discord.SelectOption(label=_game_name(one, say), value=one or EVERY_GAME, default=one == game)
        for one in (GAMES if how.game else (None, *GAMES))
    ]
    by_ranking = menu(say("stats.rank_by"), rankings, buttons.rank.id(owner, period, game))
    by_game = menu(say("option.game.name"), games, buttons.filter_games.id(*here, period))
    return Screen(embed=embed, view=controls(row, times, [by_ranking], [by_game] if how.by_game else []))


def period_name(period: str, say: Words) -> str:
    if period in PERIODS:
        return say(f"stats.period.{period}")
    if period.startswith("s"):
        return say("stats.season", number=period[1:])
    return say.month(date.fromisoformat(f"{period}-01"))


def _champions(board: Leaderboard, say: Words) -> str | None:
    names = [bold(name, say) for name in board.champions]
    return (
        say("stats.champion", when=period_name(board.period, say), names=say.listed(names), count=len(names))
        if names
        else None
    )


def daily_post(today: date, yesterday: Leaderboard, say: Words) -> Screen:
    lines = [_entry("today", entry, "all", say) for entry in yesterday.entries[:RECENT_GAMES]]
    text = paragraphs(say("daily.post"), [say("daily.yesterday"), *lines] if lines else None)
    embed = discord.Embed(title=say("stats.of_day", day=today), description=text, colour=GREEN)
    row = [
        buttons.daily(say),
        *([buttons.days_results.but("yesterdays_results")(say, yesterday.day)] if lines and yesterday.day else []),
    ]
    return Screen(embed=embed, view=controls(row))


def _game_name(game: str | None, say: Words) -> str:
    return say(f"game.{game}.name") if game in GAMES else say("stats.every_game")


def _empty(board: Leaderboard, say: Words) -> str:
    if board.period not in ("all", "month") and not board.day:
        return say("stats.empty_season" if board.period == "season" else "stats.empty_past")
    key = "empty_month" if board.period == "month" and not board.day else "empty"
    return (
        say(f"stats.{key}.{board.ranking}", game=_game_name(board.game, say)) if board.game else say(f"stats.{key}.any")
    )


def _record(figures: Mapping[str, Any], say: Words) -> dict[str, str]:
    wins, games = figures["wins"], figures["games"]
    return {
        "wins": say("count.wins", count=wins),
        "games": say("count.games", count=games),
        "rate": say.percent(wins / games),
    }


def _wins(figures: Mapping[str, Any], _period: str, say: Words) -> str:
    return say("stats.wins", **_record(figures, say), streak=figures["streak"])


def _rating(figures: Mapping[str, Any], period: str, say: Words) -> str:
    rating, provisional = read_rating(figures["rating_order"])
    return say(
        "stats.rating_all" if period == "all" else "stats.rating_period",
        rating=say("stats.provisional", rating=rating) if provisional else rating,
        games=say("count.rated_games", count=figures["rated_games"]),
    )


def _daily_streak(figures: Mapping[str, Any], _period: str, say: Words) -> str:
    return say("stats.daily", days=say("count.days", count=figures["daily_streak"]), won=figures["days_won"])


#: For each of `RANKINGS`, the words after a person's name. Each is given their row of the ranking's query.
FIGURES: Final[dict[str, Callable[[Mapping[str, Any], str, Words], str]]] = {
    "wins": _wins,
    "rating": _rating,
    "chips": lambda figures, _period, say: net_chips(figures["chips"], say),
    "daily": _daily_streak,
    "today": lambda figures, _period, say: say("daily.won" if figures["won"] else "daily.held", count=figures["held"]),
    "people": _wins,
}
_FOOTNOTES: Final = {"rating": "stats.provisional_note"}


def _entry(ranking: str, entry: LeaderboardRow, period: str, say: Words) -> str:
    return f"`{entry.place}` {bold(entry.name, say)} · {FIGURES[ranking](entry.figures, period, say)}"


def player_page(page: PlayerPage, name: str, say: Words = ENGLISH, *, is_caller: bool) -> Screen:
    embed = discord.Embed(title=dotted(_game_name(page.game, say), say("player.title")), colour=GREEN).set_footer(
        text=say(f"stats.period.{page.period}")
    )
    totals = page.totals
    if totals is None or not (totals["games"] or totals["days_played"]):
        key = f"player.no_games_of.{page.period}" if page.game else f"player.no_games.{page.period}"
        nothing = say(key, name=bold(name, say), game=_game_name(page.game, say))
        # A duplicate gives a title, though its deals are no games here.
        opening = bold(name, say) if page.tournaments_won and page.period == "all" and not page.game else nothing
        embed.description = paragraphs([opening, *_ratings(page, say), *_titles(page, say)])
        return Screen(embed=embed)
    embed.description = paragraphs([bold(name, say), *_ratings(page, say), *_summary(page, totals, say)])

    levels = [
        say(
            "player.level" if level else "player.people",
            level=level and say(f"level.{level}"),
            wins=wins,
            games=games,
        )
        for level in (*Level, None)
        for wins, games in [page.by_level.get(level, (0, 0))]
        if games
    ]
    ahead, behind, shared = page.head_to_head
    tally = say("player.tally", ahead=ahead, behind=behind, games=say("count.games", count=shared))
    sections = {
        "player.against": "\n".join(levels),
        "player.head_to_head": "" if is_caller else tally if shared else say("player.never_met"),
        "player.titles": "\n".join(_titles(page, say)),
        "player.milestones": "" if page.game else "\n".join(_milestones(page, say)),
        "player.recent": "\n".join(_game(game, say) for game in page.recent[:RECENT_GAMES]),
    }
    for title, text in sections.items():
        if text:
            embed.add_field(name=say(title), value=text, inline=False)

    # Each game has its own rating, so the chart is of the one played last.
    rated = [game for game in reversed(page.recent) if game["rating"] is not None]
    rated = [game for game in rated if game["game"] == rated[-1]["game"]]
    if not rated:
        return Screen(embed=embed)
    ratings = [rated[0]["rating"] - rated[0]["rating_change"], *(game["rating"] for game in rated)]
    caption = say(
        "player.chart",
        game=_game_name(rated[0]["game"], say),
        games=say("count.rated_games", count=len(rated)),
        first=ratings[0],
        last=ratings[-1],
    )
    chart = Attachment("rating.png", partial(draw_ratings, ratings), caption)
    embed.set_footer(text=dotted(caption, embed.footer.text))
    return Screen(embed=embed.set_image(url=chart.url), attachment=chart)


def _ratings(page: PlayerPage, say: Words) -> list[str]:
    return [
        say("player.provisional" if provisional else "player.rating", rating=rating, game=_game_name(game, say))
        for game, (rating, provisional) in page.ratings.items()
    ]


def _titles(page: PlayerPage, say: Words) -> list[str]:
    cups, titles = page.tournaments_won, []
    if page.championships:
        latest = say.listed(period_name(period, say) for period in page.championships[-RECENT_GAMES:])
        more = len(page.championships) - RECENT_GAMES
        titles.append(
            dotted(say("player.champion", when=latest), say("player.more_titles", count=more) if more > 0 else None)
        )
    return [*titles, say("player.cups", count=len(cups), when=f"<t:{round(cups[-1])}:d>")] if cups else titles


def _milestones(page: PlayerPage, say: Words) -> list[str]:
    wins = page.first_wins
    firsts = [(say("player.first_win"), min(wins.values()))] if wins else []
    firsts += [(say("player.first_at", level=say(f"level.{one}")), wins[one]) for one in Level if one in wins]
    return [f"🎖️ {text} · <t:{round(when)}:d>" for text, when in firsts]


def _summary(page: PlayerPage, totals: Mapping[str, Any], say: Words) -> list[str]:
    lines = []
    if totals["games"]:
        lines += [
            say("player.record", **_record(totals, say)),
            say("player.streak", streak=totals["streak"], best=totals["best_streak"]),
            say("player.rounds", won=totals["rounds_won"], rounds=say("count.rounds", count=totals["rounds"])),
        ]
    if totals["chips"] is not None:
        lines.append(net_chips(totals["chips"], say))
    if totals["days_played"]:
        days = say("count.days", count=page.daily_streak)
        lines.append(say("player.daily", days=days, won=totals["days_won"], played=totals["days_played"]))
    return lines


def _game(game: Mapping[str, Any], say: Words) -> str:
    rivals = say("player.cpu", level=say(f"level.{game['level']}")) if game["level"] else say("player.others")
    return dotted(
        None if game["game"] == FIRST_GAME else _game_name(game["game"], say),
        say(
            "player.drawn" if game["drawn"] else "player.game",
            place=say.place(game["place"]),
            players=game["players"],
            rivals=rivals,
        ),
        None if game["chips"] is None else net_chips(game["chips"], say),
        say("player.rating_change", change=say.signed(game["rating_change"])) if game["rating_change"] else None,
        say("player.hinted") if game["hinted"] else None,
        f"<t:{round(game['finished_at'])}:R>",
    )
