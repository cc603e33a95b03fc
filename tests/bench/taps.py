"""Times every command and tap, for a new person and for one with 5,000 games: `python -m tests.bench.taps`.

Two people wander through the real process. Each taps whatever on their screens has been tapped least.
"""

import argparse
import asyncio
import gc
import os
import random
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median

from cogs import buttons
from cogs.slash import FanTanCommands
from tests.support import payloads
from tests.wire.books import sql
from tests.wire.messages import EPHEMERAL
from tests.wire.people import Channel, until
from tests.wire.process import GUILD, Process, altered
from tests.wire.scenes import pair, play_out, to_move
from tests.wire.standin import StandIn

SOLO_GAMES, GAMES_TOGETHER = 3000, 2000
MANAGE_GUILD = 1 << 5
#: Nobody taps this fast, so the limits on one person are lifted.
UNLIMITED = "from bot import limits; limits.REQUESTS = limits.DOWNLOADS = limits.EXPORTS = (10**6, 1)"
COMMANDS = [(command.name, {}) for command in FanTanCommands.__cog_app_commands__] + [
    ("start", {"private": True, "level": "expert"}),
    ("start", {"cpus": 3, "rounds": 3, "passing": "foul", "scoring": "chips"}),
    ("start", {"game": "pai_qi", "cpus": 3}),
    ("tournament", {"format": "duplicate", "rounds": 1}),
    ("tournament", {"time": "20:00", "repeat": "daily"}),
]
#: An erasure ends the walk. The others need roles or channels, which the stand-in does not describe.
AVOIDED = {"erase", "makerole", "crown", "channels", "bulletin"}
#: These are put back at once, or they would narrow what the walk can reach.
UNDO = ("UPDATE servers SET policy = NULL, options = '{}'", "DELETE FROM marks", "DELETE FROM invitations")


def repeat_newest_game(times, first_id):
    """Copy the rows of the last game played, as games that ended in the minutes before it."""
    ((game,),) = sql("SELECT max(id) FROM games")
    numbers = f"WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {times})"
    for table, key in ("games", "id"), ("seats", "game_id"), ("rounds", "game_id"), ("results", "game_id"):
        changed = {key: f"{first_id} + n", "finished_at": f"finished_at - 60 * ({times} - n + 1)", "stale": "0"}
        changed["rating_change"] = "0"  # or a recount would add the one change thousands of times
        columns = ", ".join(changed.get(name, f'"{name}"') for _, name, *_ in sql(f"PRAGMA table_info({table})"))
        sql(f"{numbers} INSERT INTO {table} SELECT {columns} FROM {table}, numbers WHERE {key} = ?", game)


async def veterans(channel):
    _, ann, bob = await pair(channel)
    while not sql("SELECT 1 FROM results"):
        await (await to_move([ann, bob])).play()
    repeat_newest_game(GAMES_TOGETHER - 1, 0)
    channel.messages.clear()
    await ann.start()
    await play_out(ann)
    repeat_newest_game(SOLO_GAMES - 1, GAMES_TOGETHER)
    began = time.monotonic()
    for person in ann, bob:  # as after an upgrade, none of these games has been gone over for achievements
        await (await person.click(await (await person.slash("help")).answer, "ft:goals:open")).answer
    games = SOLO_GAMES + 2 * GAMES_TOGETHER
    print(f"Going over a game for achievements, once: {1000 * (time.monotonic() - began) / games:.1f} ms")
    return ann, bob


class Walk:
    def __init__(self, person, friend):
        self.person, self.friend, self.rng = person, friend, random.Random(1)
        self.times, self.tried = defaultdict(list), Counter()

    def _offered(self, person):
        for message in list(person.channel.messages.values())[-12:]:
            if not message["flags"] & EPHEMERAL or message["for"] == person.id:
                for part in payloads.walk(message["components"]):
                    name = part.get("custom_id", ":erase").split(":")[1]
                    if name not in AVOIDED and not part.get("disabled"):
                        yield name, message, part

    async def _timed(self, person, name, asking):
        self.tried[person, name] += 1
        asked = await asking
        await asyncio.wait_for(asked.answer, 30)
        if person is self.person:
            self.times[name].append(1000 * (time.monotonic() - asked.sent_at))
        await asyncio.sleep(0.02)  # for the work that follows an answer

    async def _tap(self, person, name, message, part):
        if part["type"] == 2:
            return await self._timed(person, name, person.click(message, part["custom_id"]))
        other = self.friend if person is self.person else self.person
        value = self.rng.choice(part["options"])["value"] if "options" in part else other
        return await self._timed(person, name, person.pick(message, part["custom_id"], value))

    async def step(self):
        person = self.person if self.rng.random() < 0.75 else self.friend
        offered = list(self._offered(person))
        self.rng.shuffle(offered)
        if not offered or self.rng.random() < 0.15:
            name, options = self.rng.choice(COMMANDS)
            await self._timed(person, f"/{name}", person.slash(name, **options))
        elif self.rng.random() < 0.04:  # play on, to reach what follows a game
            for _ in range(30):
                if moves := [one for one in self._offered(person) if one[0] == "move"]:
                    await self._tap(person, *moves[-1])
        else:
            await self._tap(person, *(chosen := min(offered, key=lambda one: self.tried[person, one[0]])))
            for statement in UNDO if chosen[0] in ("policy", "default", "moderate", "decline") else ():
                sql(statement)

    async def run(self, steps):
        for _ in range(steps):
            await self.step()
        anything = list(self.person.channel.messages.values())[-1]
        await self._timed(self.person, "erase", self.person.click(anything, f"ft:erase:{self.person.id}"))
        return {name: median(times) for name, times in self.times.items()}


async def main(steps):
    async with StandIn() as discord:
        discord.buckets = dict.fromkeys(discord.buckets, (10**6, 1.0))
        bot, old, new = Process(discord, Path.cwd(), altered(UNLIMITED)), *(Channel(discord, GUILD) for _ in "ab")
        old.permissions = new.permissions = new.permissions | MANAGE_GUILD
        try:
            await bot.start()
            await until(lambda: "expert is ready" in bot.log, 120)
            people = (new.person("Cy"), new.person("Di")), await veterans(old)
            fresh, seasoned = [await Walk(*two).run(steps) for two in people]
        finally:
            await bot.kill()
    print("Median ms to answer: new person, 5,000 games")
    for name in sorted(fresh | seasoned, key=lambda name: -max(fresh.get(name, 0), seasoned.get(name, 0))):
        print(f"{name:14}", *(f"{one[name]:6.0f}" if name in one else "     -" for one in (fresh, seasoned)))
    print("Not reached:", *sorted(buttons.ALL.keys() - fresh.keys() - seasoned.keys()))
    assert not bot.errors, "".join(line for line in bot.lines if " INFO " not in line)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1500, help="for each of the two people")
    gc.disable()  # a pause in this process would be counted against the bot
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        asyncio.run(main(parser.parse_args().steps))
