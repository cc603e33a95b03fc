"""The bot's CPU for a puzzle's answer and for a solo move with its board: `python -m tests.bench.puzzles`."""

import argparse
import asyncio
import json
import random
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from bot.coaching.puzzles import bank
from bot.tables import script
from tests.bench.crowd import Party, cpu_seconds, seat
from tests.wire.people import Channel, until
from tests.wire.process import GUILD, Process
from tests.wire.standin import StandIn

PEOPLE = 40
#: Seconds between clicks, as in the load benchmark, and the wait for the work that follows the last answer.
GAP, SETTLE = 0.01, 0.3
MOVE, MORE, FINAL, WRONG = "solo move with its board", "right, with more to come", "right and final", "wrong"


class Meter:
    def __init__(self, bot):
        self.bot, self.spent, self.clicks = bot, Counter(), Counter()

    async def click(self, kind, taps):
        """Make each (person, custom id) tap, and charge the bot's CPU time to `kind`."""
        await asyncio.sleep(SETTLE)
        before, made = cpu_seconds(self.bot), []
        for person, custom_id in taps:
            made.append(await person.click(person.hand(), custom_id))
            await asyncio.sleep(GAP)
        await asyncio.gather(*(one.answer for one in made))
        await asyncio.sleep(SETTLE)
        self.spent[kind] += cpu_seconds(self.bot) - before
        self.clicks[kind] += len(made)


def sql(folder, query, *values):
    with closing(sqlite3.connect(Path(folder, "fantan.db"))) as connection, connection:
        return connection.execute(query, values).fetchall()


def answers(folder, people):
    """For each person with an open puzzle: the right button, a wrong one, and whether this is the last choice."""
    query = "SELECT user_id, script, record, first_move FROM games JOIN seats ON game_id = id WHERE open"
    rows = {user_id: rest for user_id, *rest in sql(folder, query)}
    for person in people:
        text, record, first_move = rows[person.id]
        lines, at = script.loads(text), len(json.loads(record)["moves"]) - first_move
        wrong, *_, right = sorted(person.moves(), key=lambda one: one.endswith(f":{lines.lines[0][at]}"))
        yield person, right, wrong, at == lines.pauses[-1]


async def one_puzzle_each(meter, folder, people):
    for person in people:
        person.channel.messages.clear()
        await (await person.slash("puzzle")).answer
    missing, solving = people[::2], people[1::2]
    await meter.click(WRONG, [(person, wrong) for person, _, wrong, _ in answers(folder, missing)])
    while taps := [(person, right) for person, right, _, last in answers(folder, solving) if not last]:
        await meter.click(MORE, taps)
    await meter.click(FINAL, [(person, right) for person, right, _, _ in answers(folder, solving)])


async def one_move_each(meter, parties, rng):
    await seat([party for party in parties if not party.people[0].moves()])
    people = [party.people[0] for party in parties]
    await meter.click(MOVE, [(person, rng.choice(person.moves())) for person in people])


async def main(rounds, folder):
    async with StandIn() as discord:
        bot, rng = Process(discord, folder), random.Random(1)
        try:
            await bot.start()
            await until(lambda: "expert is ready" in bot.log, 120)
            parties = [Party(discord, 1, "normal") for _ in range(PEOPLE)]
            people = [Channel(discord, GUILD).person() for _ in range(2 * PEOPLE)]
            for person, listing in zip(people, rng.sample(list(bank.listings().values()), len(people)), strict=True):
                sql(folder, "INSERT INTO puzzle_progress VALUES (?, ?, 0, 10, 0, 0, '{}')", person.id, listing.rating)
            # The first meter takes the warm-up. The kinds take turns, as a shared machine's speed drifts.
            for meter in [Meter(bot)] * 3 + [Meter(bot)] * rounds:
                await one_move_each(meter, parties, rng)
                await one_puzzle_each(meter, folder, people)
                people.reverse()
        finally:
            await bot.kill()
        assert not bot.errors, bot.errors[:5]
    each = {kind: 1000 * meter.spent[kind] / meter.clicks[kind] for kind in (MOVE, MORE, FINAL, WRONG)}
    for kind, cost in each.items():
        print(f"{kind}: {cost:.2f} ms ({cost / each[MOVE]:.2f}x) over {meter.clicks[kind]} clicks")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rounds", type=int, default=8, help="with more, loading the expert is charged to the solo moves"
    )
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(parser.parse_args().rounds, scratch))
