"""The daily post: today's deal, the server's news, and a puzzle."""

from datetime import date

import discord

from bot.coaching.puzzles import bank
from bot.stats.service import LeaderboardRow, News
from bot.stats.streaks import MILESTONES
from cogs import buttons
from cogs.screens.coaching.puzzles import teaser
from cogs.screens.common.cards import Suits, board_picture
from cogs.screens.common.names import bold_name
from cogs.screens.common.parts import GREEN, Screen, controls, dotted, paragraphs
from cogs.screens.stats.leaderboards import RECENT_GAMES, champions, entry_line
from cogs.screens.tables.daily import difficulty
from cogs.wording import Words


def daily_post(today: date, how_hard: str | None, news: News, say: Words, suits: Suits) -> Screen:
    puzzle, yesterday = bank.of_the_day(today), news.yesterday
    best = [_crowned(entry, say) for entry in yesterday.entries[:RECENT_GAMES]]
    others = [bold_name(entry.who, say) for entry in yesterday.entries[RECENT_GAMES:]]
    if (unnamed := yesterday.size - len(yesterday.entries)) > 0:
        others.append(say("daily.others", count=unnamed))
    milestones = [
        say("daily.reached", name=bold_name(one.who, say), days=say("count.days", count=one.figures["figure"]))
        for one in news.milestones
    ]
    streak = say("daily.server_streak", days=say("count.days", count=news.streak))
    text = paragraphs(
        [champions(board, say) for board in news.ended],
        [say("daily.post"), streak + " 🎉" * (news.streak in MILESTONES) if news.streak else None],
        [say("daily.yesterday"), *best] if best else None,
        say("daily.also_played", names=say.listed(others)) if others else None,
        milestones,
        teaser(puzzle, suits, say),
    )
    title, picture = say("stats.of_day", day=today), board_picture(puzzle.position.layout, (), say=say)
    embed = discord.Embed(title=dotted(title, difficulty(how_hard, say)), description=text, colour=GREEN)
    row = [buttons.daily(say), buttons.shared_puzzle.but("puzzle", style=buttons.PLAIN)(say, puzzle.id, "SHDC")]
    if best and yesterday.day:
        row.append(buttons.days_results.but("yesterdays_results")(say, yesterday.day))
    return Screen(embed=embed.set_image(url=picture.url), view=controls(row), attachment=picture)


def _crowned(entry: LeaderboardRow, say: Words) -> str:
    line = entry_line("today", entry, "all", say)
    return line.replace("`1`", "👑", 1) if entry.place == 1 and entry.figures["figure"] else line
