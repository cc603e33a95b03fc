"""The daily post: today's deal, the server's news, and a puzzle."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby
from typing import Final

import discord

from bot.coaching.puzzles import bank
from bot.stats.service import LeaderboardRow, News
from bot.stats.streaks import MILESTONES
from cogs import buttons
from cogs.screens.coaching.puzzles import teaser
from cogs.screens.common.cards import Suits, board_picture
from cogs.screens.common.names import bold_name
from cogs.screens.common.parts import GREEN, Screen, controls, dotted, paragraphs
from cogs.screens.stats.leaderboards import RECENT_GAMES, champions, entry_lines
from cogs.screens.tables.daily import difficulty
from cogs.wording import Words

_MOST_NAMED: Final = 12


def daily_post(today: date, how_hard: str | None, news: News, say: Words, suits: Suits) -> Screen:
    puzzle, yesterday = bank.of_the_day(today), news.yesterday
    best = entry_lines("today", yesterday.entries[:RECENT_GAMES], say)
    others = [bold_name(entry.who, say) for entry in yesterday.entries[RECENT_GAMES:]]
    if (unnamed := yesterday.size - len(yesterday.entries)) > 0:
        others.append(say("daily.others", count=unnamed))
    streak = say("daily.server_streak", days=say("count.days", count=news.streak))
    text = paragraphs(
        [champions(board, say) for board in news.ended],
        [say("daily.post"), streak + " 🎉" * (news.streak in MILESTONES) if news.streak else None],
        [say("daily.yesterday"), *best] if best else None,
        say("daily.also_played", names=say.listed(others)) if others else None,
        _milestones(news.milestones, say),
        teaser(puzzle, suits, say),
    )
    title, picture = say("stats.of_day", day=today), board_picture(puzzle.position.layout, (), say=say)
    embed = discord.Embed(title=dotted(title, difficulty(how_hard, say)), description=text, colour=GREEN)
    row = [buttons.daily(say), buttons.shared_puzzle.but("puzzle", style=buttons.PLAIN)(say, puzzle.id, "SHDC")]
    if best and yesterday.day:
        row.append(buttons.days_results.but("yesterdays_results")(say, yesterday.day))
    return Screen(embed=embed.set_image(url=picture.url), view=controls(row), attachment=picture)


def _milestones(rows: Sequence[LeaderboardRow], say: Words) -> list[str]:
    """A line for each length of streak. The lines share a number of names, and count the other people."""
    lengths = [(days, list(same)) for days, same in groupby(rows, lambda row: row.figures["figure"])]
    lines = []
    for days, same in lengths:
        names = [bold_name(one.who, say) for one in same[: max(1, _MOST_NAMED // len(lengths))]]
        others = [say("daily.others", count=len(same) - len(names))] * (len(same) > len(names))
        lines.append(say("daily.reached", names=say.listed(names + others), days=say("count.days", count=days)))
    return lines
