import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.cpu.levels import Level
from bot.game.records import from_record
from bot.tables import play
from bot.tables.services import Services
from bot.tables.table import Caller
from db.engine import Database
from db.games import Shards
from db.urls import parse_url
from tests.support.command import fantan
from tests.support.games import DATA

RELEASED = sorted(DATA.glob("release-*.db"))


async def test_export_gives_finished_rounds_oldest_first(club):
    assert fantan("export").stdout == ""
    await club.slash(club.ann, "start", preset="chips", rounds=2)
    await club.finish_round(club.ann)
    first = club.round()
    await club.env.advance_time(1)
    await club.slash(club.bob, "start", ace="low")
    await club.finish(club.bob)
    await club.env.advance_time(60)
    assert [from_record(json.loads(line)) for line in fantan("export").stdout.splitlines()] == [first, club.round()]


async def test_a_backup_of_a_running_bot_restores_to_a_game_that_carries_on(club):
    await club.slash(club.ann, "start")
    await club.turn(club.ann)
    saved = club.games()
    assert fantan("backup", "copy.db").returncode == 0
    assert "already exists" in fantan("backup", "copy.db").stderr
    assert "stop the bot first" in fantan("restore", "copy.db").stderr
    await club.turn(club.ann)

    await club.env.bot.services.close()
    club.path.write_bytes(b"ruined" * 1000)
    assert fantan("restore", "copy.db").returncode == 0
    assert club.games() == saved
    assert [file.read_bytes()[:6] for file in Path().glob("fantan.db.replaced-*[0-9]")] == [b"ruined"]
    await club.restart()
    await club.slash(club.ann, "hand")
    await club.finish(club.ann)
    assert len(club.results()) == 1


def spoil(path, how):
    data = path.read_bytes()
    if how in ("newer", "another program's"):
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(
                "UPDATE alembic_version SET version_num = '9'" if how == "newer" else "DROP TABLE alembic_version"
            )
    else:
        spoilt = {
            "text": b"not a database" * 99,
            "cut": data[: len(data) // 2],
            "holed": data[:-20_000] + b"\xff" * 20_000,
        }
        path.write_bytes(spoilt[how])


@pytest.mark.parametrize("how", ["text", "cut", "holed", "newer", "another program's"])
def test_a_corrupt_or_newer_file_is_refused_by_name_and_left_untouched(tmp_path, how):
    path = Path(shutil.copy(RELEASED[-1], tmp_path / "fantan.db"))
    spoil(path, how)
    before = path.read_bytes()
    done = fantan(DISCORD_TOKEN="a.b-c")
    assert (done.returncode, str(path) in done.stderr) == (78, True)
    assert (how if how in ("newer", "another program's") else "damaged") in done.stderr
    assert fantan("restore", path, DATABASE_URL="sqlite:///other.db").returncode == 78
    assert (path.read_bytes(), Path("other.db").exists()) == (before, False)


async def finish_every_game(url):
    """Returns how many games were open. The database's own people play them out."""
    services = Services(Database(parse_url(url), patience=10), Shards(), lambda: 2e9)
    game_ids = [table.id for table in await services.tables.readable(range(1, 20)) if not table.ending]
    for game_id in game_ids:
        table = await services.tables.get(game_id)
        while not table.ending:
            table = await services.tables.change(
                game_id, lambda t: play.expire(t) if t.turn is None else play.after(t, t.round.legal_moves()[0])
            )
        assert table.ending == ("played" if table.round else "never_dealt")
    person = Caller(table.seats[0].user_id, "Ann", table.guild_id, table.channel_id)
    games = (await services.stats.player(person, person.id, "all")).totals["games"]
    new = await services.opening.solo(person, Level.EASY, 1, {})
    await services.close()
    return len(game_ids), games, new.id


@pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.stem)
async def test_every_released_database_opens_and_its_games_finish(released, compiled):
    shutil.copy(released, "fantan.db")
    assert len(fantan("export").stdout.splitlines()) == 2
    assert await finish_every_game("sqlite:///fantan.db") == (4, 3, 6)


async def test_transfer_moves_everything_into_postgresql_once(postgres_url, compiled):
    shutil.copy(RELEASED[-1], "fantan.db")
    moved = await asyncio.to_thread(fantan, "transfer", "fantan.db", DATABASE_URL=postgres_url)
    assert "Copied 5 games" in moved.stdout
    assert fantan("export", DATABASE_URL=postgres_url).stdout == fantan("export").stdout != ""
    assert "already holds" in fantan("transfer", "fantan.db", DATABASE_URL=postgres_url).stderr
    assert await finish_every_game(postgres_url) == (4, 3, 6)
