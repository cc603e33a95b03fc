"""The daily post: today's deal, who played yesterday's, and a puzzle."""

from datetime import date

import discord

from bot.coaching.puzzles import bank
from bot.stats.service import Leaderboard
from cogs import buttons
from cogs.screens.coaching.puzzles import teaser
from cogs.screens.common.cards import Suits
from cogs.screens.common.names import bold_name
from cogs.screens.common.parts import GREEN, Screen, controls, paragraphs
from cogs.screens.stats.leaderboards import RECENT_GAMES, entry_line
from cogs.wording import Words


def daily_post(today: date, yesterday: Leaderboard, say: Words, suits: Suits) -> Screen:
    puzzle = bank.of_the_day(today)
    best = [entry_line("today", entry, "all", say) for entry in yesterday.entries[:RECENT_GAMES]]
    others = [bold_name(entry.who, say) for entry in yesterday.entries[RECENT_GAMES:]]
    if (unnamed := yesterday.size - len(yesterday.entries)) > 0:
        others.append(say("daily.others", count=unnamed))
    text = paragraphs(
        say("daily.post"),
        [say("daily.yesterday"), *best] if best else None,
        say("daily.also_played", names=say.listed(others)) if others else None,
        teaser(puzzle, suits, say),
    )
    embed = discord.Embed(title=say("stats.of_day", day=today), description=text, colour=GREEN)
    row = [buttons.daily(say), buttons.shared_puzzle.but("puzzle", style=buttons.PLAIN)(say, puzzle.id, "SHDC")]
    if best and yesterday.day:
        row.append(buttons.days_results.but("yesterdays_results")(say, yesterday.day))
    return Screen(embed=embed, view=controls(row))
