"""Counting a first attempt at the daily deal, inside the transactions that begin and end it."""

from datetime import date

from bot.stats.totals import periods
from bot.tables.table import Table
from bot.tables.uptime import playable_day_before
from db.stats import standings
from db.storage.engine import Connection
from db.tables import daily


async def begin(connection: Connection, table: Table, user_id: int, day: date) -> None:
    """A day counts as played from its deal, so a game that runs past midnight keeps the streak."""
    number = day.toordinal()
    last_chance = await playable_day_before(connection, table.guild_id, day)
    before = await daily.attempt(connection, user_id, last_chance.toordinal())
    streak = before.streak + 1 if before else 1
    await daily.begin(connection, user_id, number, table.guild_id, table.id, streak)
    await _add_day(connection, table, user_id, day, "days_played")
    for period, days in zip(periods(day), (streak, min(streak, day.day)), strict=True):
        await daily.spread_streak(connection, user_id, period, number, days)


async def finish(connection: Connection, table: Table, user_id: int, day: date, held: int | None) -> None:
    won = table.places()[0] == 1
    await daily.finish(connection, table.id, won, held)
    if won:
        await _add_day(connection, table, user_id, day, "days_won")


async def _add_day(connection: Connection, table: Table, user_id: int, day: date, counter: str) -> None:
    totals = await standings.lock(connection, table.guild_id, periods(day), [user_id])
    await standings.save(connection, [total | {counter: total[counter] + 1} for total in totals.values()])
