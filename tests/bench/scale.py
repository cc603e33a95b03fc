"""Start-up, clicks and leaderboards as the database grows tenfold: `python -m tests.bench.scale`.

Needs about 3 GB of temporary disk. Run it on an idle machine.
"""

import asyncio
import os
import random
import sqlite3
import tempfile
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

from bot.cpu.levels import Level
from bot.game.round import Round
from bot.game.rules import Rules
from bot.stats.rankings import RANKINGS
from bot.stats.service import PERIODS, Stats
from bot.stats.totals import periods
from bot.tables.store import write_record
from bot.tables.table import Caller
from db.storage.engine import Database
from db.storage.migrate import migrate
from db.storage.urls import parse_url
from tests.bench.crowd import Party, drive, seat
from tests.support.games import play_round
from tests.wire.people import until
from tests.wire.process import GUILD, Process
from tests.wire.standin import StandIn

PLAYERS = 50_000
_NUMBERS = "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < :games)"
# Rows like the bot's own, made in bulk. Every game shares one of two records, a tenth of people played today,
# and a fiftieth have left.
_FILL = [
    f"""{_NUMBERS} INSERT INTO games (id, guild_id, channel_id, kind, options, version, round_number, rounds_played,
        pot, hinted, practice, stale, record, ending, slot, due_at, clock_from, created_at)
    SELECT n, :guild, n, 'solo', '{{}}', 9, 1, n <= :finished, 0, 0, 0, 0, iif(n <= :finished, :won, :begun),
        iif(n <= :finished, 'played', NULL), iif(n <= :finished, NULL, 'solo ' || n),
        iif(n <= :finished, NULL, :now + 86400 + n % 400000), :now, :now FROM numbers""",
    """INSERT INTO seats (game_id, seat, user_id, level, away, quit, wants_end, open, timeouts, total, rounds_won)
    SELECT id, seat, iif(seat, NULL, 1 + id * 7919 % :players), iif(seat, 'normal', NULL),
        0, 0, 0, ending IS NULL, 0, 0, 0 FROM games, (SELECT 0 AS seat UNION SELECT 1)""",
    "INSERT INTO rounds SELECT id, 1, record, :now - :games + id FROM games WHERE ending IS NOT NULL",
    """INSERT INTO results (game_id, user_id, guild_id, finished_at, place, players, hinted, level, chips, rating,
        rating_change, provisional)
    SELECT game_id, user_id, :guild, :now - :games + game_id, 1 + abs(random()) % 2, 2, 0,
        'normal', abs(random()) % 21 - 10, 800 + abs(random()) % 600, 9, 0 FROM seats WHERE user_id AND NOT open""",
    """INSERT INTO standings (guild_id, period, user_id, games, wins, chips, rated_games, rating_order, daily_day,
        daily_streak, puzzle_run)
    SELECT :guild, period, user_id, count(*), sum(place = 1), sum(chips), count(*), max(rating),
        :today - user_id % 10, 1 + abs(random()) % 30, abs(random()) % 20
    FROM results, (SELECT 'all' AS period UNION SELECT :month UNION SELECT 'all *' UNION SELECT :month || ' *'
        UNION SELECT 'all people' UNION SELECT :month || ' people'
        UNION SELECT 's1' UNION SELECT 's1 *' UNION SELECT 's1 people')
    GROUP BY user_id, period""",
    "INSERT INTO servers (guild_id, options, season) VALUES (:guild, '{}', 1)",
    "INSERT INTO marks SELECT DISTINCT :guild, user_id, 'left' FROM results WHERE user_id % 50 = 1",
    "INSERT INTO players SELECT DISTINCT user_id, :guild, 'Player ' || user_id FROM results",
    """INSERT INTO dailies (user_id, day, game_id, guild_id, streak, won, held)
    SELECT user_id, :today, user_id, :guild, 1, user_id % 7 = 0, user_id % 26 FROM players WHERE user_id % 10 = 0""",
]


async def fill(path, finished):
    await migrate(parse_url(f"sqlite:///{path}"))
    rng, today = random.Random(1), datetime.now(UTC).date()
    won = play_round(Round.deal(Rules(), 2, 1, rng), [Level.NORMAL] * 2, rng)
    values = {
        "games": finished * 11 // 10,
        "finished": finished,
        "players": PLAYERS,
        "guild": GUILD,
        "now": time.time(),
    }
    values |= {"won": write_record(won), "begun": write_record(won.positions()[20])}
    values |= {"today": today.toordinal(), "month": periods(today)[1]}
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("PRAGMA journal_mode=OFF; PRAGMA cache_size=-1000000")
        for statement in _FILL:
            connection.execute(statement, values)
        connection.commit()
        connection.execute("PRAGMA journal_mode=WAL")


async def leaderboards(path):
    """The slowest of the rankings' median times, for the first page, the middle one and the last."""
    database = Database(parse_url(f"sqlite:///{path}"))
    stats, slowest = Stats(database, time.time), {}
    for page, name in (1, "first"), (PLAYERS // 20, "middle"), (10**6, "last"):
        for ranking in RANKINGS:
            for period in PERIODS:
                times = []
                for user_id in range(1000, PLAYERS, 2000):
                    began = time.perf_counter()
                    board = await stats.leaderboard(Caller(user_id, "", GUILD, 1), ranking, period, page)
                    times.append(1000 * (time.perf_counter() - began))
                    assert board.entries
                slowest[f"{name} page"] = max(slowest.get(f"{name} page", 0), median(times))
    await database.close()
    return slowest


async def running(folder):
    async with StandIn() as discord:
        bot, starts = Process(discord, folder), []
        try:
            for _ in range(5):
                await bot.kill()
                began, bot.lines = time.perf_counter(), []
                await bot.start()
                await Party(discord, 1, "normal").open()
                starts.append(1000 * (time.perf_counter() - began))
            await until(lambda: "expert is ready" in bot.log, 120)
            parties = [Party(discord, 1, "normal") for _ in range(100)]
            await seat(parties)
            clicks = await drive(parties, 50, 20)
        finally:
            await bot.kill()
    return {"start to first game": median(starts), "click": median(1000 * click.answered_in for click in clicks)}


async def main():
    figures = []
    for finished in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            await fill(path := Path(folder, "fantan.db"), finished)
            os.sync()  # or the bot's first flushes would wait for the filling
            figures.append(await leaderboards(path) | await running(folder))
    for name, small in figures[0].items():
        large = figures[1][name]
        print(f"{name}: {small:.1f} ms, then {large:.1f} ms with ten times the games ({large / small:.2f}x)")


if __name__ == "__main__":
    asyncio.run(main())
