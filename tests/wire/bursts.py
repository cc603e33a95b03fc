"""Much for the bot to do at one moment, while people elsewhere type commands: `python -m tests.wire.bursts`."""

import asyncio
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from bot.cpu.levels import Level
from bot.services import Services
from bot.tables.options import Options
from bot.tables.table import Caller
from bot.tournaments import transitions
from bot.tournaments.schedule import repeating
from bot.tournaments.tournament import REMINDER, Terms, Tournament
from db.shards import Shards
from db.storage.engine import Database
from db.storage.migrate import migrate
from db.storage.urls import parse_url
from tests.wire.books import sql
from tests.wire.gateway import BOT
from tests.wire.people import Channel, until
from tests.wire.process import GUILD, Process
from tests.wire.standin import StandIn


async def _series(discord, bot, count, seconds_to_start):
    """Start the bot with a series in each of `count` servers, whose tournaments have two entrants."""
    channels = [Channel(discord, discord.snowflake()) for _ in range(count)]
    discord.gateway.guilds |= {channel.guild for channel in channels}
    await migrate(url := parse_url("sqlite:///fantan.db"))
    services = Services(Database(url, patience=10), Shards(), lambda: time.time() - 3600)
    for channel in channels:
        ann, bob = (Caller(discord.snowflake(), name, channel.guild, channel.id, moderator=True) for name in "AB")
        one = Tournament(ann.place, ann.id, Terms("tables", replace(Options(), clock=86_400), Level.EASY, 1))
        start = time.time() + 3 * 3600
        one = await services.schedules.create(repeating(one, "weekly", "UTC", start, 0), start, ann, playing=True)
        await services.tournaments.change(one.id, lambda latest, bob=bob: transitions.join(latest, bob))
        await channel.chat(1)
        await services.tournaments.posted(await services.tournaments.get(one.id), int(channel.public()[0]["id"]))
    await services.close()
    sql("UPDATE tournaments SET due_at = ?, reminded = ?", time.time() + seconds_to_start, seconds_to_start < REMINDER)
    await bot.start()
    return channels


async def series_start(discord, bot, count):
    channels = await _series(discord, bot, count, 15)
    return lambda: all(len(one.pings()) == 1 and one.thread(int(one.pings()[0]["id"])).boards() for one in channels)


async def reminders(discord, bot, count):
    channels = await _series(discord, bot, count, REMINDER + 1)
    return lambda: all(len(channel.pings()) == 1 for channel in channels)


async def direct_messages(discord, bot, count):
    channels = [Channel.bot_dm(discord) for _ in range(count)]
    await bot.start()
    for channel in channels:
        await channel.chat(1)
        author = BOT | {"id": str(discord.snowflake()), "bot": False}
        await discord.gateway.send(0, "MESSAGE_CREATE", channel.public()[0] | {"author": author})
    return lambda: all(len(channel.public()) == 2 for channel in channels)


async def weather(discord, bot, burst, count):
    """Twice a second until the burst has been dealt with, someone in another server starts a game."""
    is_over, began, commands = await burst(discord, bot, count), time.monotonic(), []
    while not is_over():
        assert time.monotonic() < began + 60 + count, "it never ended"
        commands.append(await Channel(discord, GUILD).person().slash("start"))
        await asyncio.sleep(0.5)
    await until(lambda: all(one.answer.done() for one in commands))
    return {
        "seconds": round(time.monotonic() - began),
        "429s": discord.count(status=429),
        "commands": len(commands),
        "refused": sum(not one.answer.result()["embeds"] for one in commands),
        "slowest ms": round(1000 * max(one.took for one in commands)),
    }


async def main():
    for burst, count in (series_start, 1000), (reminders, 300), (direct_messages, 300):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            async with StandIn() as discord:
                bot = Process(discord, Path.cwd())
                try:
                    print(burst.__name__, count, await weather(discord, bot, burst, count), flush=True)
                finally:
                    await bot.kill()
                assert not bot.errors, bot.errors[:5]


if __name__ == "__main__":
    asyncio.run(main())
