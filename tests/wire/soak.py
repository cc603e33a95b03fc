"""Every fault at once, with people playing on regardless: `python -m tests.wire.soak --lives 30`.

The seed fixes the faults and the choices. The deals and the timing differ from run to run.
"""

import argparse
import asyncio
import os
import random
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from tests.support import payloads
from tests.wire.books import hand_is_current, shows, sql, stored_table
from tests.wire.messages import EPHEMERAL
from tests.wire.people import Channel, custom_id, until
from tests.wire.process import GUILD, Process, altered
from tests.wire.scenes import QUICK_PINGS, all_quiet, turns_last
from tests.wire.standin import StandIn

#: In seconds. An outage outlasts a turn, so that a deadline falls within every one.
TURN, OUTAGE, LONGEST_DELAY = 4, 6, 1.0
_CALLS = [("POST", "interactions/*"), ("*", "webhooks/*"), ("*", "channels/*")]


class Party:
    def __init__(self, channel, size, rng):
        self.channel, self.rng = channel, rng
        self.people = [channel.person(f"P{seat}") for seat in range(size)]
        #: Buttons that were once on someone's screen.
        self.seen = []

    async def play(self):
        while True:
            asked = await self._act()
            await asyncio.wait([asked.answer], timeout=self.rng.choice([0.05, 2, 2, 2]))
            await asyncio.sleep(0.1 + 0.2 * self.rng.random())

    async def _act(self):
        rng, host, board = self.rng, self.people[0], next(reversed(self.channel.boards()), None)
        self.seen = [press for press in self.seen[-30:] if press[1]["id"] in self.channel.messages]
        if self.seen and rng.random() < 0.15:
            person, message, button = rng.choice(self.seen)
            return await person.click(message, button)
        if board and rng.random() < 0.04:
            await self.channel.chat(5)
            return await rng.choice(self.people).slash("hand")
        labels = payloads.labels(board["components"]) if board else []
        if "Deal" in labels:
            absent = [person for person in self.people if person.name not in board["embeds"][0]["description"]]
            press = (absent or [host])[0], board, custom_id(board, "Join" if absent else "Deal")
        elif "My hand" not in labels:
            return await host.slash("host" if self.people[1:] else "start")
        elif ready := [person for person in self.people if person.moves()]:
            press = (person := rng.choice(ready)), person.hand(), rng.choice(person.moves())
        else:
            press = rng.choice(self.people), board, custom_id(board, "My hand")
        self.seen.append(press)
        return await press[0].click(*press[1:])

    def reload(self):
        """Private messages do not outlast a client's restart, and no bot can reach them after its own."""
        for message in [message for message in self.channel.messages.values() if message["flags"] & EPHEMERAL]:
            del self.channel.messages[message["id"]]

    def untrue(self):
        """Whatever is wrong with what these people can see."""
        channel, wrong = self.channel, []
        games = sql("SELECT id, board_id, ping_id FROM games WHERE channel_id = ?", channel.id)
        # Where the bot has only interaction tokens, it cannot edit or delete a message whose token is lost.
        if channel.id not in channel.discord.closed_to_bot:
            ours = {int(message["id"]) for message in channel.public() if message["author"]["bot"]}
            if ours != {message for _, *messages in games for message in messages if message}:
                wrong.append(("public messages", ours, games))
            for game, board_id, _ in games:
                board = channel.messages.get(str(board_id))
                if not board or not shows(channel.discord, board, stored_table(game)):
                    wrong.append(("board", game))
        for person in self.people:
            buttons = payloads.move_buttons(person.hand()["components"]) if person.hand() else {}
            for game in {int(button["custom_id"].split(":")[2]) for button in buttons.values()}:
                if not hand_is_current(person, stored_table(game)):
                    wrong.append(("hand", game, person.name))
        return wrong


async def _meddle(discord, rng, faults):
    while True:
        await asyncio.sleep(0.2 + 0.3 * rng.random())
        fault = rng.choice(["delay", "delay", "lost request", "lost response", "429", "503"])
        faults[fault] += 1
        discord.mend()
        if fault == "delay":
            discord.fail(*rng.choice(_CALLS), delay=LONGEST_DELAY * rng.random(), times=3)
        elif fault.startswith("lost"):
            discord.fail(*rng.choice(_CALLS), lose=fault.split()[1])
        else:
            discord.fail(*rng.choice(_CALLS), int(fault))


async def _outage(discord):
    def charges():
        return {(game, seat): count for game, seat, count in sql("SELECT game_id, seat, timeouts + away FROM seats")}

    discord.gateway.flowing.clear()
    await asyncio.sleep(1.5)  # let a timeout that was charged just before be stored
    before = charges()
    await asyncio.sleep(OUTAGE - 1.5)
    after = charges()
    discord.gateway.flowing.set()
    assert all(count <= before.get(seat, 0) for seat, count in after.items()), "a turn ran out during an outage"


async def soak(discord, process, lives, seconds, seed):
    """`process` makes the bot. It is killed at the end of each life but the last."""
    rng, faults = random.Random(seed), Counter()
    places = [(Channel(discord, GUILD), size) for size in (1, 1, 2, 3)] + [(Channel.group_dm(discord), 2)]
    parties = [Party(channel, size, random.Random(rng.random())) for channel, size in places]
    bot = process(command=altered(turns_last(TURN), QUICK_PINGS))
    for life in range(1, lives + 1):
        await bot.start()
        busy = [asyncio.create_task(party.play()) for party in parties]
        busy.append(asyncio.create_task(_meddle(discord, random.Random(rng.random()), faults)))
        await asyncio.sleep(seconds * (0.25 + rng.random() / 2))
        if life == lives or rng.random() < 0.5:
            faults["outage"] += 1
            await _outage(discord)
        await asyncio.sleep(seconds * (0.25 + rng.random() / 2))
        if life < lives:
            faults["kill"] += 1
            await bot.kill()
        for task in busy:
            assert task.cancel(), task.exception()
        discord.mend()
        await asyncio.sleep(LONGEST_DELAY + 0.2)
        for party in parties if life < lives else ():
            party.reload()

    # With nobody clicking, the clocks soon end every table.
    await until(lambda: not sql("SELECT id FROM games WHERE kind = 'table' AND record > '' AND ending IS NULL"), 120)
    await all_quiet()
    with suppress(AssertionError):
        await until(lambda: not any(party.untrue() for party in parties), 45)
    assert [wrong for party in parties for wrong in party.untrue()] == [], bot.log[-3000:]
    ((games, moves),) = sql("SELECT count(*), sum(json_array_length(record, '$.moves')) FROM games")
    return {"games": games, "moves": moves, "clicks": len(discord.interactions), **faults}


async def main(args):
    made = []

    def process(**settings):
        made.append(Process(discord, Path.cwd(), **settings))
        return made[0]

    async with StandIn() as discord:
        try:
            print(await soak(discord, process, args.lives, args.seconds, args.seed))
        finally:
            await made[0].kill()
        assert not made[0].errors, made[0].log
        assert not discord.violations, discord.violations


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lives", type=int, default=30, help="times that the bot is started")
    parser.add_argument("--seconds", type=float, default=8, help="of play in each life, on average")
    parser.add_argument("--seed", type=int, default=1)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        asyncio.run(main(parser.parse_args()))
