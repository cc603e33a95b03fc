"""Leaderboards and a player's page."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Final

import discord

from bot.cpu.levels import Level
from bot.render.chart import draw_ratings
from bot.tables.results import read_rating
from bot.tables.stats import RANKINGS, Entry, Leaderboard, PlayerPage
from cogs.screens.board import net_chips
from cogs.screens.names import bold
from cogs.screens.parts import (
    GREEN,
    Attachment,
    Control,
    Screen,
    button,
    controls,
    dotted,
    paragraphs,
    select,
)
from cogs.wording import say

RECENT_GAMES: Final = 5


def leaderboard(board: Leaderboard, owner: int) -> Screen:
    """Only `owner` can turn this message's pages, since it shows their own place."""
    ranking, period = board.ranking, board.period
    lines = [_entry(ranking, entry) for entry in board.entries]
    own = [f"**{say('stats.own')}**", _entry(ranking, board.own)] if board.own else [say("stats.unplaced")]
    embed = discord.Embed(
        title=say("stats.title", ranking=say(f"stats.ranking.{ranking}")),
        description=paragraphs(lines, own) if lines else say(f"stats.empty.{ranking}"),
        colour=GREEN,
    )
    embed.set_footer(
        text=dotted(
            say(f"stats.period.{period}") if ranking != "today" else None,
            say("stats.page", page=board.page, pages=board.pages),
            say("stats.provisional_note") if ranking == "rating" else None,
        )
    )
    here = ("stats", owner, ranking)
    buttons: list[Control] = [
        button("previous", *here, period, board.page - 1, "back", enabled=board.page > 1),
        button("next", *here, period, board.page + 1, "on", enabled=board.page < board.pages),
    ]
    if ranking != "today":
        label, other = ("this_month", "month") if period == "all" else ("all_time", "all")
        buttons.append(button(label, *here, other, 1, "switch"))
    choices = [
        discord.SelectOption(label=say(f"stats.ranking.{name}"), value=name, default=name == ranking)
        for name in RANKINGS
    ]
    return Screen(embed=embed, view=controls(buttons, [select(say("stats.rank_by"), choices, "rank", owner, period)]))


def _record(figures: Mapping[str, Any]) -> dict[str, str]:
    wins, games = figures["wins"], figures["games"]
    return {
        "wins": say("count.wins", count=wins),
        "games": say("count.games", count=games),
        "rate": f"{wins / games:.0%}",
    }


def _entry(ranking: str, entry: Entry) -> str:
    figures = entry.figures
    if ranking == "wins":
        text = say("stats.wins", **_record(figures), streak=figures["streak"])
    elif ranking == "rating":
        rating, provisional = read_rating(figures["rating_order"])
        shown = say("stats.provisional", rating=rating) if provisional else rating
        text = say("stats.rating", rating=shown, games=say("count.games", count=figures["rated_games"]))
    elif ranking == "chips":
        text = net_chips(figures["chips"])
    elif ranking == "daily":
        text = say("stats.daily", days=say("count.days", count=figures["daily_streak"]), won=figures["days_won"])
    else:
        text = say("daily.won") if figures["won"] else say("daily.held", count=figures["held"])
    return f"`{entry.place}` {bold(entry.name)} · {text}"


def player_page(page: PlayerPage, name: str, *, is_caller: bool) -> Screen:
    embed = discord.Embed(title=say("player.title"), colour=GREEN).set_footer(text=say(f"stats.period.{page.period}"))
    totals = page.totals
    if totals is None or not (totals["games"] or totals["days_played"]):
        embed.description = say("player.no_games", name=bold(name))
        return Screen(embed=embed)
    embed.description = paragraphs([bold(name), *_summary(page, totals)])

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
        "player.recent": "\n".join(_game(game) for game in page.recent[:RECENT_GAMES]),
    }
    for title, text in sections.items():
        if text:
            embed.add_field(name=say(title), value=text, inline=False)

    rated = [game for game in reversed(page.recent) if game["rating"] is not None]
    if not rated:
        return Screen(embed=embed)
    ratings = [rated[0]["rating"] - rated[0]["rating_change"], *(game["rating"] for game in rated)]
    caption = say("player.chart", games=say("count.games", count=len(rated)), first=ratings[0], last=ratings[-1])
    chart = Attachment("rating.png", partial(draw_ratings, ratings), caption)
    embed.set_footer(text=dotted(caption, embed.footer.text))
    return Screen(embed=embed.set_image(url=chart.url), attachment=chart)


def _summary(page: PlayerPage, totals: Mapping[str, Any]) -> list[str]:
    lines = []
    if totals["rating_order"] is not None:
        rating, provisional = read_rating(totals["rating_order"])
        lines.append(say("player.provisional" if provisional else "player.rating", rating=rating))
    if totals["games"]:
        lines += [
            say("player.record", **_record(totals)),
            say("player.streak", streak=totals["streak"], best=totals["best_streak"]),
            say("player.rounds", won=totals["rounds_won"], rounds=say("count.rounds", count=totals["rounds"])),
        ]
    if totals["chips"] is not None:
        lines.append(net_chips(totals["chips"]))
    if totals["days_played"]:
        days = say("count.days", count=page.daily_streak)
        lines.append(say("player.daily", days=days, won=totals["days_won"], played=totals["days_played"]))
    return lines


def _game(game: Mapping[str, Any]) -> str:
    rivals = say("player.cpu", level=say(f"level.{game['level']}")) if game["level"] else say("player.others")
    return dotted(
        say("player.game", place=say(f"place.{game['place']}"), players=game["players"], rivals=rivals),
        None if game["rating_change"] is None else f"{game['rating_change']:+}",
        say("player.hinted") if game["hinted"] else None,
        f"<t:{round(game['finished_at'])}:R>",
    )
