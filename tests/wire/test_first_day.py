"""A host's first day, from an empty folder and a new application. This runs on every platform."""

import asyncio

from bot.render.emojis import EMOJIS
from tests.support.english import say
from tests.wire.books import sql
from tests.wire.people import Channel, text, until
from tests.wire.process import FANTAN, GUILD, Process
from tests.wire.scenes import play_out, press


async def ask_for_a_hint(person):
    while len(person.moves()) < 2:
        if not person.moves():
            await person.start()
        await person.play()
    return text(await press(person, person.hand(), "hint"))


async def test_a_game_a_hint_and_the_daily_deal_are_played_out_while_the_emojis_upload(discord, channel, tmp_path):
    async def command(*arguments):
        run = Process(discord, tmp_path, (FANTAN, *arguments))
        await run.launch()
        return await run.exit_status(), run.log

    discord.emojis.clear()
    bot = Process(discord, tmp_path, numba_cache_dir=tmp_path / "cache")
    try:
        await bot.start()
        ann = channel.person()
        await ann.start()
        assert "\n> " in await ask_for_a_hint(ann)
        await play_out(ann)

        await until(lambda: "expert is ready" in bot.log, 600)
        bob = Channel(discord, GUILD).person("Bob")
        assert text(await asyncio.wait_for((await bob.slash("daily")).answer, 60)) != say("refused.expert_not_ready")
        await play_out(bob)
        assert sql("SELECT count(*) FROM dailies WHERE won IS NOT NULL") == [(1,)]

        status, said = await command()
        assert status == 1
        assert "already running" in said
        assert (await command("backup", "copy.db"))[0] == 0
        assert "stop the bot first" in (await command("restore", "copy.db"))[1]
        await until(lambda: len(discord.emojis) == len(EMOJIS), 160)
    finally:
        await bot.kill()
    assert not bot.errors, bot.log
    assert discord.count(status=429) == 0

    games = sql("SELECT id, record FROM games")
    assert (await command("restore", "copy.db"))[0] == 0
    assert sql("SELECT id, record FROM games") == games
