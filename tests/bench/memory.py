"""The bot's memory, as a real process on SQLite: `python -m tests.bench.memory`. Run it on an idle machine."""

import argparse
import asyncio
import sqlite3
import statistics
import tempfile
import time
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

import psutil

from tests.bench.crowd import LEVELS, Party, drive, megabytes, seat, summary
from tests.wire.people import until
from tests.wire.process import Process
from tests.wire.standin import StandIn


@asynccontextmanager
async def running(ready="expert is ready", **settings):
    """A stand-in, a bot with an empty database that has logged `ready`, and the bot's folder."""
    with tempfile.TemporaryDirectory() as folder:
        async with StandIn() as discord:
            bot = Process(discord, folder, **settings)
            try:
                await bot.start()
                await until(lambda: ready in bot.log, 600)
                yield discord, bot, Path(folder)
            except AssertionError as error:
                error.add_note(bot.log[-3000:])
                raise
            finally:
                await bot.kill()
            assert not bot.errors, bot.errors[:5]


def finished_games(folder):
    with closing(sqlite3.connect(folder / "fantan.db")) as connection:
        return connection.execute("SELECT count(*) FROM games WHERE ending = 'played'").fetchone()[0]


async def seat_gently(parties):
    """The first game has pictures to draw and code to load, which is not what is measured here."""
    await parties[0].open()
    await drive(parties[:1], 2, 3)
    await seat(parties[1:])


async def idle(_args):
    for name, settings in ("by default", {}), ("with EXPERT=off", {"expert": "off", "ready": "EXPERT=off"}):
        async with running(**settings) as (_, bot, _):
            await until(lambda: "Logged in" in bot.log)
            await asyncio.sleep(3)
            print(f"Idle, {name}: {megabytes(bot):.0f} MB (to reach: 120)")


async def tables(args):
    async with running() as (discord, bot, folder):
        parties = [Party(discord, 1, "expert") for _ in range(100)]
        await seat_gently(parties)
        playing, peak = asyncio.create_task(drive(parties, args.rate, args.seconds)), 0
        while not (await asyncio.wait([playing], timeout=0.2))[0]:
            peak = max(peak, megabytes(bot))
        print(f"100 tables with the expert: {peak:.0f} MB at most; {finished_games(folder)} games ended")
        print(f"  {summary(playing.result(), args.seconds)}")


async def compilation(args):
    with tempfile.TemporaryDirectory() as cache:
        async with running("Compiling", numba_cache_dir=cache) as (discord, bot, _):
            began, ours, theirs = time.monotonic(), 0, 0
            parties = [Party(discord, 1, "normal") for _ in range(20)]
            await seat_gently(parties)
            playing = asyncio.create_task(drive(parties, 10, 5))
            while "expert is" not in bot.log:
                ours = max(ours, megabytes(bot))
                with suppress(psutil.NoSuchProcess):
                    children = psutil.Process(bot.child.pid).children()
                    theirs = max(theirs, sum(child.memory_info().rss for child in children) / 1e6)
                await asyncio.sleep(0.1)
            took = time.monotonic() - began
            print(f"First compilation: {took:.0f} s; at most {theirs:.0f} MB, and {ours:.0f} MB in the bot")
            print(f"  Meanwhile, {summary(await playing, 5)}")


async def soak(args):
    """Runs for the time given, and then for as long as it takes to finish the games asked for."""
    async with running() as (discord, bot, folder):
        parties = [Party(discord, 1 if number % 5 else 4, LEVELS[number % 4]) for number in range(199, -1, -1)]
        await seat_gently(parties)
        began, memory = time.monotonic(), []
        while time.monotonic() < began + 60 * args.minutes or finished_games(folder) < args.games:
            await drive(parties, args.rate, 10)
            memory.append(megabytes(bot))
            # The stand-in would otherwise keep every click of the run.
            for token, interaction in list(discord.interactions.items()):
                if time.monotonic() > interaction.sent_at + discord.token_life + 60:
                    del discord.interactions[token]
        half, span = len(memory) // 2, max(1, len(memory) // 30)
        middle, end = statistics.median(memory[half : half + span]), statistics.median(memory[-span:])
        print(f"Soak: {(time.monotonic() - began) / 60:.0f} minutes, {finished_games(folder)} games ended")
        print(f"  {middle:.1f} MB half-way and {end:.1f} at the end: {end / middle - 1:+.1%} (to reach: within 2%)")
        print(f"  MB at each tenth of the run: {[round(memory[len(memory) * n // 10 - 1]) for n in range(1, 11)]}")


MEASURES = {measure.__name__: measure for measure in (idle, tables, compilation, soak)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES), help="all by default")
    parser.add_argument("--rate", type=int, default=60, help="clicks a second")
    parser.add_argument("--seconds", type=int, default=120, help="of play at the 100 tables")
    parser.add_argument("--minutes", type=float, default=30, help="the least that the soak lasts")
    parser.add_argument("--games", type=int, default=2000, help="the fewest that the soak finishes")
    given = parser.parse_args()
    for chosen in given.only:
        asyncio.run(MEASURES[chosen](given))
