"""The bot under load, as a real process on SQLite: `python -m tests.bench.load`. Run it on an idle machine."""

import argparse
import asyncio
import gc
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.bench.crowd import LEVELS, Party, cpu_seconds, drive, megabytes, seat, summary
from tests.wire.books import sql
from tests.wire.people import until
from tests.wire.process import Process
from tests.wire.standin import StandIn

BARE_BOT = (sys.executable, str(Path(__file__).with_name("bare_bot.py")))
#: Clicks a second at which every move still gets its own board.
UNHURRIED = 80
#: A table of people stays stale until its ping is sent, a minute after the last move.
SOLO_BEHIND = "SELECT 1 FROM games JOIN seats ON game_id = id WHERE stale GROUP BY id HAVING count(user_id) = 1"


async def warmed_up(discord, rate):
    """200 solo games against `normal`, after a warm-up that does all the one-time loading and drawing."""
    warming, parties = (
        [Party(discord, 1, level) for _ in range(count)] for level, count in (("expert", 40), ("normal", 200))
    )
    await seat(warming)
    await drive(warming, rate, 1200 / rate)
    await seat(parties)
    return parties


async def cost_of_a_click(discord, bot, folder, rate, command):
    """The CPU time of a click in our bot and in another. They take turns, as a shared machine's speed drifts."""
    async with StandIn() as other:
        (folder := Path(folder, "other")).mkdir()
        bare = Process(other, folder, command)
        try:
            await bare.start()
            await until(lambda: command is BARE_BOT or "expert is ready" in bare.log, 120)
            sides = {bare: await warmed_up(other, rate), bot: await warmed_up(discord, rate)}
            spent, clicks, calls, rng = Counter(), Counter(), discord.count(), random.Random(1)
            for _ in range(40):
                for process, parties in sides.items():
                    before = cpu_seconds(process)
                    clicks[process] += len(await drive(rng.sample(parties, len(parties)), rate, 50 / rate))
                    await asyncio.sleep(0.05)
                    spent[process] += cpu_seconds(process) - before
        finally:
            await bare.kill()
    yardstick, ours = (1000 * spent[process] / clicks[process] for process in sides)
    calls = (discord.count() - calls) / clicks[bot]
    print(f"CPU a click: other {yardstick:.2f} ms, ours {ours:.2f} ms ({ours / yardstick:.2f}x), {calls:.2f} calls")


async def steady(discord, bot, folder, parties, args):
    memory = []

    async def watch():
        while True:
            await asyncio.sleep(args.seconds / 10)
            memory.append(round(megabytes(bot)))

    watcher, before, edits = asyncio.create_task(watch()), cpu_seconds(bot), discord.count(method="PATCH")
    made = await drive(parties, args.rate, args.seconds)
    watcher.cancel()
    print(f"Steady: {summary(made, args.seconds)}")
    print(f"  CPU {(cpu_seconds(bot) - before) / args.seconds:.0%} of a core; MB at each tenth of the run: {memory}")
    ended, edits = time.monotonic(), discord.count(method="PATCH") - edits
    await until(lambda: not sql(SOLO_BEHIND, path=Path(folder, "fantan.db")), 120)
    print(f"  {edits / len(made):.2f} edits a click; solo boards caught up {time.monotonic() - ended:.0f} s later")
    print(f"  429s: {discord.count(status=429)}; calls under the global limit: {discord.count(area='channels')}")


async def main(args, folder):
    async with StandIn() as discord:
        bot = Process(discord, folder)
        try:
            await bot.start()
            await until(lambda: "expert is ready" in bot.log, 120)
            await cost_of_a_click(discord, bot, folder, UNHURRIED, [args.against] if args.against else BARE_BOT)
            if not args.tables:
                return

            # One table in five has four people.
            parties = [Party(discord, 1 if number % 5 else 4, LEVELS[number % 4]) for number in range(args.tables)]
            await seat(parties)
            await steady(discord, bot, folder, parties, args)
            if args.overload:
                made = await drive(parties, 10 * args.rate, args.overload)
                print(f"Ten times the rate: {summary(made, args.overload)}; {megabytes(bot):.0f} MB")
                await asyncio.sleep(3)
                print(f"Three seconds later: {summary(await drive(parties, args.rate, 20), 20)}")
        finally:
            await bot.kill()
        assert not bot.errors, bot.errors[:5]
        assert not discord.violations


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", help="another release's `fantan` command, to compare with in place of a bare bot")
    parser.add_argument("--tables", type=int, default=1000, help="0 measures only the cost of a click")
    parser.add_argument("--rate", type=int, default=150, help="clicks a second")
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--overload", type=int, default=20, help="seconds at ten times the rate")
    gc.disable()  # a pause in this process would be counted against the bot
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(parser.parse_args(), scratch))
