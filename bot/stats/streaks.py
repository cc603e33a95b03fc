"""Counting the daily deal's streak and the run of puzzles, inside the transactions that begin and end them."""

from datetime import date
from typing import Final

from bot.days import day_of
from bot.events import Transaction
from bot.stats.totals import FIRST_GAME, keys, periods
from bot.tables.events import Ended, Opened
from bot.tables.occasions import Daily
from bot.tables.table import Table
from bot.tables.uptime import playable_day_before
from db.community import servers
from db.stats import standings
from db.stats.leaderboards import Days
from db.storage.engine import Connection
from db.tables import daily

#: The lengths of streak that are celebrated.
MILESTONES: Final = frozenset({3, 7, 14, 21, 30, 50, 75, *range(100, 10_000, 100), *range(365, 10_000, 365)})


async def days_up_to(connection: Connection, guild_id: int, day: date) -> Days:
    yesterday = await playable_day_before(connection, guild_id, day)
    day_before = await playable_day_before(connection, guild_id, yesterday)
    return Days(day.toordinal(), yesterday.toordinal(), day_before.toordinal())


async def server_streak(connection: Connection, guild_id: int, today: date) -> int:
    """On how many days running anyone has played the deal here. Today may be yet to come, and outages are skipped."""
    streak, last = 0, today
    for day in map(date.fromordinal, await daily.days_played_in(connection, guild_id, today.toordinal())):
        if (last - day).days > 1 and day < await playable_day_before(connection, guild_id, last):
            break
        streak, last = streak + 1, day
    return streak


async def daily_opened(change: Transaction, event: Opened[Daily]) -> None:
    """A day counts as played from its deal, so a game that runs past midnight keeps the streak."""
    connection, table, day, user_id = change.connection, event.table, event.occasion.day, _player(event.table)
    number, days = day.toordinal(), await days_up_to(connection, table.place.guild_id, day)
    last = await daily.last_attempt(connection, user_id, number)
    streak, forgiven = 1, 0
    if last and days.keep_streak(last.day, last.forgiven):
        streak, forgiven = last.streak + 1, last.forgiven if last.day >= days.yesterday else days.yesterday
    where = {"guild_id": table.place.guild_id, "game_id": table.id}
    await daily.begin(connection, user_id=user_id, day=number, streak=streak, forgiven=forgiven, **where)
    await _add_day(connection, table, user_id, day, "days_played")
    this_month = await daily.attempts_between(connection, user_id, day.replace(day=1).toordinal(), number)
    for period, length in zip(periods(day), (streak, min(streak, this_month)), strict=True):
        await daily.spread_streak(connection, user_id, period, number, length, forgiven)


async def daily_ended(change: Transaction, event: Ended[Daily]) -> None:
    table, won, report = event.table, event.table.sheet.lines[0].outcome == "win", event.table.seats[0].report
    held = report.moves_keeping_win if report else None
    lives = 0 if report and report.own_slip else table.play.lives  # before there were lives, one slip lost the deal
    await daily.finish(change.connection, table.id, won, held or 0, lives)
    if won:
        await _add_day(change.connection, table, _player(table), event.occasion.day, "days_won")


def _player(table: Table) -> int:
    return next(seat.user_id for seat in table.seats if seat.user_id)


async def _add_day(connection: Connection, table: Table, user_id: int, day: date, counter: str) -> None:
    totals = await standings.lock(connection, table.place.guild_id, periods(day), [user_id])
    await standings.save(connection, [total | {counter: total[counter] + 1} for total in totals.values()])


async def note_puzzle_run(change: Transaction, table: Table, run: int) -> None:
    """Put a run of right answers on the leaderboard of the server where its latest puzzle was opened."""
    if run:
        server = await servers.load(change.connection, table.place.guild_id)
        spans = keys(day_of(change.now), server.season, FIRST_GAME)
        await standings.raise_puzzle_run(change.connection, table.place.guild_id, spans, _player(table), run)
