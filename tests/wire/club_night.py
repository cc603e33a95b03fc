"""A tournament of 64, played to its end through kills: `python -m tests.wire.club_night`."""

import asyncio
import os
import random
import tempfile
import time
from pathlib import Path

from tests.support.payloads import labels
from tests.wire.books import sql
from tests.wire.people import Channel, custom_id, text, until
from tests.wire.process import GUILD, Process
from tests.wire.standin import StandIn

PEOPLE, TABLES, ROUNDS = 64, 16, 2


def _games(stage, *, ended=False):
    return sql(f"SELECT count(*) FROM games WHERE stage = ? AND (ending IS NOT NULL OR NOT {int(ended)})", stage)[0][0]


class ClubNight:
    def __init__(self, discord, bot, seed):
        self.discord, self.bot, self.rng = discord, bot, random.Random(seed)
        self.channel = Channel(discord, GUILD)
        self.people = {one.id: one for one in (self.channel.person(f"P{number}") for number in range(PEOPLE))}
        self.kills = 0

    def summonses(self):
        return [message for message in self.channel.pings() if "table" in message["content"]]

    async def _play_table(self, summons):
        """The table's four players follow the ping to their thread, and act only on what their screens show."""
        await until(lambda: int(summons["id"]) in self.discord.guild_of, 120)
        thread, people = self.channel.thread(int(summons["id"])), [self.people[one] for one in summons["notified"]]
        await until(thread.boards, 120)
        waited = 0
        while "My hand" in labels((board := thread.boards()[-1])["components"]):
            for person in people:
                person.channel = thread
            if person := next((one for one in people if one.moves()), None):
                waited = 0
                await (await person.click(person.hand(), self.rng.choice(person.moves()))).answer
            elif person := next((one for one in people if not one.hand()), people[waited % 4] if waited > 40 else None):
                await (await person.click(board, custom_id(board, "My hand"))).answer
            waited += 1
            await asyncio.sleep(0.05)

    async def play_until(self, condition):
        tables = {}

        def seat_everyone():
            for summons in self.summonses():
                table = tables.get(summons["id"]) or asyncio.create_task(self._play_table(summons))
                tables[summons["id"]] = table
                assert not (table.done() and table.exception()), table.exception()
            return condition()

        try:
            await until(seat_everyone, 400)
        finally:
            for table in tables.values():
                table.cancel()

    async def kill(self):
        await self.bot.kill()
        self.kills += 1
        await self.bot.start()

    async def _start_beside_a_solo_player(self, notice):
        """Returns the seconds until the last table was dealt, and the solo player's slowest answer."""
        ann, organiser, slowest = Channel(self.discord, GUILD).person(), next(iter(self.people.values())), 0
        await ann.start()
        began = time.monotonic()
        await (await organiser.click(notice, custom_id(notice, "Start"))).answer
        while _games(1) < TABLES:
            asked = await (ann.click(ann.hand(), ann.moves()[0]) if ann.moves() else ann.slash("start"))
            await asyncio.wait_for(asked.answer, 30)
            slowest = max(slowest, asked.took)
            await asyncio.sleep(0.5)
        return time.monotonic() - began, slowest

    async def run(self):
        await self.bot.start()
        organiser, *others = self.people.values()
        notice = await (await organiser.slash("tournament", rounds=ROUNDS, clock=86_400)).answer
        for person in others:
            await (await person.click(notice, custom_id(notice, "Join"))).answer
        seating, slowest = await self._start_beside_a_solo_player(notice)
        assert self.discord.count(area="channels", status=429) == 0

        # The bot is killed in mid-play, as the last table ends, during the next seating, and just before the end.
        for moment in (
            lambda: _games(1, ended=True) >= 1,
            lambda: _games(1, ended=True) == TABLES,
            *(lambda count=count: len(self.summonses()) >= TABLES + count for count in (1, 4, 9, 16)),
            lambda: _games(2, ended=True) >= TABLES - 1,
        ):
            await self.play_until(moment)
            await self.kill()
        await self.play_until(lambda: "🏆" in text(notice))
        await until(lambda: not sql("SELECT 1 FROM tournaments WHERE stale OR NOT announced"))
        self._audit()
        return {"kills": self.kills, "seconds to seat 16 tables": round(seating), "slowest answer": round(slowest, 3)}

    def _audit(self):
        played = sql("SELECT stage, count(*), min(ending), max(ending) FROM games WHERE stage > 0 GROUP BY stage")
        assert played == [(stage, TABLES, "played", "played") for stage in (1, 2)]
        # Whatever the places, a table of four shares out the same marks.
        marks = sql("SELECT round(sum(score), 6), count(*) FROM bouts GROUP BY stage, table_number")
        assert marks == [(2, 4)] * TABLES * ROUNDS
        results = "SELECT count(*) FROM results JOIN games ON id = game_id WHERE stage > 0 GROUP BY user_id"
        assert sql(results) == [(ROUNDS,)] * PEOPLE
        pinged = sorted(user for summons in self.summonses() for user in summons["notified"])
        assert pinged == sorted([*self.people] * ROUNDS)
        assert len({frozenset(summons["notified"]) for summons in self.summonses()}) == TABLES * ROUNDS
        assert sum("🏆" in message["content"] for message in self.channel.public()) == 1


async def main():
    async with StandIn() as discord:
        bot = Process(discord, Path.cwd())
        try:
            print(await ClubNight(discord, bot, seed=1).run())
        finally:
            await bot.kill()
        assert not bot.errors, bot.log
        assert not discord.violations


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        asyncio.run(main())
