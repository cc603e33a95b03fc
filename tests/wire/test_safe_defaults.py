"""What a host who reads nothing does to the real process and its files."""

import asyncio
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support.command import fantan
from tests.support.paths import OUTDATED
from tests.wire.books import sql, stored_round
from tests.wire.gateway import TOKEN
from tests.wire.people import ATTACH_FILES, Channel, custom_id, text, until
from tests.wire.process import GUILD, Process, altered

#: A bot whose log is still full whenever it is killed.
SLOW_TO_EMPTY = altered("from db.storage import engine; engine._EMPTY_LOG_AFTER = 3600")


async def play_out(person):
    await person.start()
    while person.moves():
        await person.play()


async def stop(bot):
    bot.child.send_signal(signal.SIGTERM)
    assert await bot.exit_status() == 0


async def refusal(bot):
    await bot.launch()
    assert await bot.exit_status() == 78
    return bot.log


async def test_a_game_plays_out_on_a_database_from_1_2_0_and_the_file_alone_holds_it(process, channel):
    shutil.copy(OUTDATED, "fantan.db")
    before = fantan("export").stdout
    bot = await process(database_url="").start()
    await play_out(channel.person())
    assert stored_round(channel).winner is not None
    await until(lambda: "Made today's copy" in bot.log and not Path("fantan.db-wal").stat().st_size)
    shutil.copy("fantan.db", "panel.db")
    after = fantan("export", DATABASE_URL="sqlite:///panel.db").stdout
    assert after.startswith(before)
    assert sql("SELECT ending FROM games WHERE channel_id = ?", channel.id, path="panel.db") == [("played",)]
    assert len(list(Path("backups").iterdir())) == 1


async def test_a_backup_copied_into_place_after_a_kill_is_served_as_it_is(discord, process, channel):
    bot = await process().start()
    await play_out(channel.person())
    assert (await asyncio.to_thread(fantan, "backup", "monday.db")).returncode == 0
    await play_out(channel.person("Bob"))
    await stop(bot)
    bot = await process(command=SLOW_TO_EMPTY).start()
    await play_out(channel.person("Cy"))
    await bot.kill()
    assert Path("fantan.db-wal").stat().st_size > 0
    shutil.copy("monday.db", "fantan.db")
    assert "1 player, 1 game" in fantan("check", "--offline").stdout
    bot = await process().start()
    assert "has been replaced, and is served as it is" in bot.log
    await play_out(Channel(discord, GUILD).person("Di"))
    assert sql("PRAGMA integrity_check") == [("ok",)]
    assert sorted(sql("SELECT name FROM players")) == [("Ann",), ("Di",)]


@pytest.fixture
def url(request, loss):
    return request.getfixturevalue("postgres_url") if loss == "pg_restore" else "sqlite:///fantan.db"


@pytest.mark.parametrize("loss", ["a plain copy", "a fresh file", "pg_restore"])
async def test_an_old_button_never_leads_to_a_new_game(process, channel, url, loss):
    bot = await process(database_url=url).start()
    await stop(bot)
    if loss == "pg_restore":
        subprocess.run(["pg_dump", "--format=custom", "--file=copy", url], check=True)
    else:
        shutil.copy("fantan.db", "copy")
    await bot.start()
    ann, bob = channel.person(), channel.person("Bob")
    challenge = await (await ann.slash("challenge")).answer
    accept = custom_id(challenge, "Accept")
    if loss == "pg_restore":  # with the bot left running
        await asyncio.to_thread(subprocess.run, ["pg_restore", "--clean", "-1", f"--dbname={url}", "copy"], check=True)
    else:
        await stop(bot)
        Path("fantan.db").unlink()
        if loss == "a plain copy":
            shutil.copy("copy", "fantan.db")
        await bot.start()
    await (await channel.person("Stranger").slash("host")).answer
    await bob.start()
    for old in accept, accept.replace("join", "resign"):
        assert "cannot be found" in text(await (await bob.click(challenge, old)).answer)


async def test_a_start_from_another_folder_finds_the_bots_file_or_names_it(discord, process, channel, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    bot, away = await process(database_url="").start(), Process(discord, elsewhere, database_url="")
    await play_out(channel.person())
    await stop(bot)
    try:
        await away.start()
        assert "Ann" in text(await (await channel.person("Bob").slash("stats")).answer)
        await stop(away)
        assert list(elsewhere.iterdir()) == []

        Path("fantan.db").rename("hidden.db")
        for one in away, bot:
            assert f"last ran on {tmp_path / 'fantan.db'}, which is gone" in await refusal(one)
        assert not [*tmp_path.rglob("fantan.db")]
        (copy,) = Path("backups").iterdir()
        assert f"fantan restore {copy.resolve()}" in bot.log

        Path("hidden.db").rename(elsewhere / "fantan.db")
        await away.start()
        assert "Ann" in text(await (await channel.person("Bob").slash("stats")).answer)
        await stop(away)
    finally:
        await away.kill()
    assert TOKEN.partition(".")[0] not in "".join(f"{one}{one.read_text()}" for one in Path.home().glob(".fantan/*"))


async def test_a_platform_that_wipes_its_disk_gets_no_default_file(process):
    assert "Set DATABASE_URL" in await refusal(process(database_url="", dyno="web.1"))
    assert not Path("fantan.db").exists()


@pytest.mark.parametrize(("code", "said"), [(50013, "Attach Files"), (400001, "limiting uploads")])
async def test_a_download_that_discord_refuses_says_why(discord, bot, channel, code, said):
    channel.app_permissions &= ~ATTACH_FILES
    discord.fail("POST", "*", 403, code, uploads=True)
    page = await (await (ann := channel.person()).slash("privacy")).answer
    assert said in text(await (await ann.click(page, "ft:export")).answer)


async def test_a_daily_copy_put_over_an_idle_bots_file_stops_it(bot):
    await until(lambda: "Made today's copy" in bot.log and not Path("fantan.db-wal").stat().st_size)
    shutil.copy(next(Path("backups").iterdir()), "fantan.db")
    assert await bot.exit_status() == 78


async def test_user_installs_being_off_is_no_warning(bot):
    (line,) = [line for line in bot.log.splitlines() if "User installs are off" in line]
    assert "INFO" in line
