"""A month in a server of six, in SimCord: `python tests/bench/month.py`.

It counts the days on which each person was shown something new, and the bot's public messages. Run by the Python of an
install of 1.2.0, it plays the same routine on that release.
"""

import argparse
import asyncio
import json
import os
import random
import sqlite3
import tempfile
from collections import Counter, defaultdict
from contextlib import closing

import discord
import simcord

from bot.app import create_bot
from bot.cpu import expert
from bot.cpu.levels import Level, choose
from bot.game.records import from_record

#: Each person's strength, and the chance that they look in on any day.
PEOPLE = [("easy", 0.7), ("easy", 0.9), ("normal", 0.9), ("normal", 0.9), ("hard", 0.9), ("expert", 1)]
#: Each day that they do, they play the daily deal. These are the chances of sharing it, and of a game against a CPU.
SHARES, PLAYS_SOLO = 0.3, 0.7
#: The words by which a result says that something is new. 🎖️ is how 1.2.0 marks a first win.
NEWS = {"win": ["You won"], "rung": ["🪜"], "achievement": ["earned**", "🎖️"], "milestone": ["streak has reached"]}
SEATS = "SELECT record, user_id FROM games JOIN seats ON game_id = id WHERE id = ? AND ending IS NULL ORDER BY seat"


def parts(components):
    for part in components:
        yield part
        yield from parts(part.get("components", ()))


def sql(query, *values):
    with closing(sqlite3.connect("fantan.db")) as connection:
        return connection.execute(query, values).fetchall()


class QuickEnv(simcord.Env):
    async def _settle_internal(self, **options):
        await super()._settle_internal(**options | {"idle": 0.005})


class Server:
    def __init__(self, env, seed):
        self.env, self.rng, guild = env, random.Random(seed), env.create_guild()
        self.channel = guild.create_text_channel("cards")
        staff = guild.create_role("staff", permissions=discord.Permissions(manage_guild=True))
        self.people = [guild.add_member(env.create_user(f"Player {n}"), roles=[staff]) for n in range(len(PEOPLE))]
        self.levels = {person.id: Level(level) for person, (level, _) in zip(self.people, PEOPLE, strict=True)}
        self.public, self.news, self.dailies = set(), defaultdict(lambda: defaultdict(set)), Counter()

    @property
    def messages(self):
        return self.env.backend.messages.get(self.channel.id, {})

    def hand(self, person):
        shown = (
            simcord.ResponseMessage(self.env, one)
            for one in reversed(self.messages.values())
            if one.visible_to(person.id)
        )
        return next(one for one in shown if one.ephemeral and one.flags.components_v2)

    async def slash(self, person, name, **options):
        return self.counted(await person.slash(self.channel, f"fantan {name}", **options))

    async def click(self, person, message, action):
        """Press the button for an action. Returns None if the message has none."""
        for custom_id in (part.get("custom_id", ":") for part in parts(message.components)):
            if custom_id.split(":")[1] == action:
                return self.counted(await person.click(message, custom_id=custom_id))
        return None

    def counted(self, result):
        """A message counts even if it is deleted later, as a ping is."""
        self.public |= {one.id for one in self.messages.values() if one.visible_to(0)}
        return result

    async def play_out(self, day, *people):
        ((game,),) = sql("SELECT max(id) FROM games")
        while rows := sql(SEATS, game):
            round_ = from_record(json.loads(rows[0][0]))
            person = next(one for one in people if one.id == rows[round_.turn][1])
            hand = self.hand(person)
            lit = {
                one["custom_id"].split(":")[-1]: one["custom_id"]
                for one in parts(hand.components)
                if one.get("custom_id", "").startswith("ft:move:") and not one.get("disabled")
            }
            # After a card is taken back, they think again. A player who would only repeat it takes any other.
            thoughts = (str(choose(self.levels[person.id], round_.view(), self.rng)) for _ in range(50))
            move = next((one for one in thoughts if one in lit), None) or self.rng.choice(list(lit))
            self.counted(await person.click(hand, custom_id=lit[move]))
        await self.env.advance_time(3)  # for the other people's results to be drawn
        for person in people:
            words = " ".join(part.get("content", "") for part in parts(self.hand(person).components))
            for kind, signs in NEWS.items():
                if any(sign in words for sign in signs):
                    self.news[person.id][kind].add(day)

    async def visit(self, day, person, routine):
        await self.slash(person, "daily")
        await self.play_out(day, person)
        self.dailies[person.id] += 1
        if routine.random() < SHARES:
            await self.click(person, self.hand(person), "share")
        if routine.random() < PLAYS_SOLO:
            card = (await self.slash(person, "help")).response
            await self.click(person, card, "climb") or await self.click(person, card, "play")
            await self.play_out(day, person)

    async def table(self, day, host, *guests):
        lobby = (await self.slash(host, "host")).response
        for guest in guests:
            await self.click(guest, lobby, "join")
        await self.click(host, lobby, "deal")
        await self.play_out(day, host, *guests)

    async def month(self, days, routine):
        policy = (await self.slash(self.people[0], "settings", thread=False)).response
        self.counted(await self.people[0].select(policy, [self.channel], custom_id="ft:bulletin"))
        for day in range(days):
            here = [one for one, (_, keen) in zip(self.people, PEOPLE, strict=True) if routine.random() < keen]
            for person in here:
                await self.visit(day, person, routine)
            if day % 7 == 4 and len(here) > 1:
                await self.table(day, *here[:4])
            for old in [key for key, one in self.messages.items() if not one.visible_to(0)]:
                del self.messages[old]  # as a client forgets private messages
            self.counted(await self.env.advance_time(24 * 3600))

    def report(self):
        print("player | days played | dailies won | days with anything new |", " | ".join(NEWS))
        for person in self.people:
            news, ((won,),) = self.news[person.id], sql("SELECT sum(won) FROM dailies WHERE user_id = ?", person.id)
            figures = self.dailies[person.id], won, len(set().union(*news.values())), *(len(news[one]) for one in NEWS)
            print(self.levels[person.id], *figures, sep=" | ")
        print(f"Public messages: {len(self.public)}")


async def main(days, seed):
    env = QuickEnv(create_bot(), settle_timeout=60)
    await env.start()
    await env.advance_time(12 * 3600)
    server = Server(env, seed)
    await server.month(days, random.Random(seed))
    await env.shutdown()
    await env.bot.services.close()
    env.raise_errors()
    server.report()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=31)
    parser.add_argument("--seed", type=int, default=1)
    os.environ.update(DATABASE_URL="sqlite:///fantan.db", BACKUP_DAYS="0")
    getattr(expert, "loader", expert).warm_up()  # 1.2.0 has no loader
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        asyncio.run(main(**vars(parser.parse_args())))
