"""Counting the daily deal's streak and the run of puzzles, inside the transactions that begin and end them."""

from datetime import date
from typing import NamedTuple, Self

from bot.days import day_of
from bot.stats.totals import FIRST_GAME, keys, periods
from bot.tables.table import Table
from bot.tables.uptime import playable_day_before
from db.community import servers
from db.stats import standings
from db.stats.leaderboards import FORGIVES_ONE_IN
from db.storage.engine import Connection
from db.tables import daily


class Lifeline(NamedTuple):
    """What keeps a streak alive on a given day. Days are ordinals, and those that the bot was down do not count."""

    yesterday: int
    day_before: int

    @classmethod
    async def on(cls, connection: Connection, guild_id: int, day: date) -> Self:
        yesterday = await playable_day_before(connection, guild_id, day)
        return cls(yesterday.toordinal(), (await playable_day_before(connection, guild_id, yesterday)).toordinal())

    def holds(self, played: int, forgiven: int) -> bool:
        """Whether a streak is alive, given the last day that was played and the last that was forgiven."""
        return played >= self.yesterday or (played >= self.day_before and forgiven <= self.yesterday - FORGIVES_ONE_IN)


async def begin(connection: Connection, table: Table, user_id: int, day: date) -> None:
    """A day counts as played from its deal, so a game that runs past midnight keeps the streak."""
    number, lifeline = day.toordinal(), await Lifeline.on(connection, table.guild_id, day)
    last = await daily.last_attempt(connection, user_id, number)
    streak, forgiven = 1, 0
    if last and lifeline.holds(last.day, last.forgiven):
        streak, forgiven = last.streak + 1, last.forgiven if last.day >= lifeline.yesterday else lifeline.yesterday
    await daily.begin(connection, user_id, number, table.guild_id, table.id, streak, forgiven)
    await _add_day(connection, table, user_id, day, "days_played")
    this_month = await daily.attempts_between(connection, user_id, day.replace(day=1).toordinal(), number)
    for period, days in zip(periods(day), (streak, min(streak, this_month)), strict=True):
        await daily.spread_streak(connection, user_id, period, number, days, forgiven)


async def finish(connection: Connection, table: Table, user_id: int, day: date, held: int | None) -> None:
    won = table.sheet.lines[0].outcome == "win"
    await daily.finish(connection, table.id, won, held)
    if won:
        await _add_day(connection, table, user_id, day, "days_won")


async def _add_day(connection: Connection, table: Table, user_id: int, day: date, counter: str) -> None:
    totals = await standings.lock(connection, table.guild_id, periods(day), [user_id])
    await standings.save(connection, [total | {counter: total[counter] + 1} for total in totals.values()])


async def note_puzzle_run(connection: Connection, table: Table, run: int, now: float) -> None:
    """Put a run of right answers on the leaderboard of the server where its latest puzzle was opened."""
    server = await servers.load(connection, table.guild_id)
    user_id = next(seat.user_id for seat in table.seats if seat.user_id)
    spans = keys(day_of(now), server.season if server else 0, FIRST_GAME)
    await standings.raise_puzzle_run(connection, table.guild_id, spans, user_id, run)
