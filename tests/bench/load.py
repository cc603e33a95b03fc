"""The bot under load, as a real process on SQLite: `python -m tests.bench.load`. Run it on an idle machine."""

import argparse
import asyncio
import gc
import sys
import tempfile
from pathlib import Path

from tests.bench.crowd import LEVELS, Party, cpu_seconds, drive, megabytes, seat, summary
from tests.wire.people import until
from tests.wire.process import Process
from tests.wire.standin import StandIn

BARE_BOT = (sys.executable, str(Path(__file__).with_name("bare_bot.py")))


async def cost_of_a_click(discord, bot, rate):
    """CPU milliseconds for each click in 200 solo games against `normal`, none of which ends."""
    parties, seconds = [Party(discord, 1, "normal") for _ in range(200)], 2000 / rate
    await seat(parties)
    before, calls = cpu_seconds(bot), discord.count()
    made = await drive(parties, rate, seconds)
    await asyncio.sleep(0.5)
    return 1000 * (cpu_seconds(bot) - before) / len(made), (discord.count() - calls) / len(made)


async def steady(discord, bot, parties, args):
    memory = []

    async def watch():
        while True:
            await asyncio.sleep(args.seconds / 10)
            memory.append(round(megabytes(bot)))

    watcher, before = asyncio.create_task(watch()), cpu_seconds(bot)
    made = await drive(parties, args.rate, args.seconds)
    watcher.cancel()
    print(f"Steady: {summary(made, args.seconds)}")
    print(f"  CPU {(cpu_seconds(bot) - before) / args.seconds:.0%} of a core; MB at each tenth of the run: {memory}")
    print(f"  429s: {discord.count(status=429)}; calls under the global limit: {discord.count(area='channels')}")


async def main(args, folder):
    async with StandIn() as discord:
        bare, bot = Process(discord, folder, BARE_BOT), Process(discord, folder)
        try:
            yardstick, _ = await cost_of_a_click(discord, await bare.start(), args.rate)
            await bare.kill()
            await bot.start()
            await until(lambda: "expert is ready" in bot.log, 120)
            ours, calls = await cost_of_a_click(discord, bot, args.rate)
            print(
                f"CPU a click: bare {yardstick:.2f} ms, ours {ours:.2f} ms ({ours / yardstick:.1f}x), {calls:.2f} calls"
            )

            # One table in five has four people.
            parties = [Party(discord, 1 if number % 5 else 4, LEVELS[number % 4]) for number in range(args.tables)]
            await seat(parties)
            await steady(discord, bot, parties, args)
            if args.overload:
                made = await drive(parties, 10 * args.rate, args.overload)
                print(f"Ten times the rate: {summary(made, args.overload)}; {megabytes(bot):.0f} MB")
                await asyncio.sleep(3)
                print(f"Three seconds later: {summary(await drive(parties, args.rate, 20), 20)}")
        finally:
            await bare.kill()
            await bot.kill()
        assert not bot.errors, bot.errors[:5]
        assert not discord.violations


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=1000)
    parser.add_argument("--rate", type=int, default=100, help="clicks a second")
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--overload", type=int, default=20, help="seconds at ten times the rate")
    gc.disable()  # a pause in this process would be counted against the bot
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(parser.parse_args(), scratch))
