import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.game.records import from_record
from db.storage import ids
from db.storage.files import back_up, inspect_file, restore
from db.storage.ids import lowest_new_id
from tests.support.club import text
from tests.support.command import fantan
from tests.support.games import DATA
from tests.support.in_process import call_main
from tests.support.paths import OUTDATED
from tests.wire.process import altered


async def test_export_gives_finished_rounds_oldest_first(club):
    assert call_main("export").stdout == ""
    await club.slash(club.ann, "start", preset="chips", rounds=2)
    await club.finish_round(club.ann)
    first = club.round()
    await club.env.advance_time(1)
    await club.slash(club.bob, "start", ace="low")
    await club.finish(club.bob)
    await club.env.advance_time(60)
    assert [from_record(json.loads(line)) for line in call_main("export").stdout.splitlines()] == [first, club.round()]


@pytest.mark.slow
async def test_a_backup_of_a_running_bot_restores_to_a_game_that_carries_on(club):
    await club.slash(club.ann, "start")
    await club.turn(club.ann)
    saved = club.games()
    assert fantan("backup", "copy.db").returncode == 0
    assert "stop the bot first" in fantan("restore", "copy.db").stderr
    assert "already exists" in call_main("backup", "copy.db").stderr
    await club.turn(club.ann)

    await club.env.bot.services.close()
    club.path.write_bytes(b"ruined" * 1000)
    assert call_main("restore", "copy.db").returncode == 0
    assert club.games() == saved
    assert [file.read_bytes()[:6] for file in Path().glob("fantan.db.replaced-*[0-9]")] == [b"ruined"]
    await club.restart()
    await club.slash(club.ann, "hand")
    await club.finish(club.ann)
    assert len(club.results()) == 1


@pytest.mark.parametrize("lost", [False, True], ids=["restored", "begun anew"])
async def test_a_button_from_before_a_restore_never_leads_to_a_newer_game(club, monkeypatch, lost):
    monkeypatch.setattr(ids, "lowest_new_id", lambda: lowest_new_id() + 100 * restores)  # each takes a second
    assert call_main("backup", "copy.db").returncode == 0
    restores = 0
    challenge = (await club.slash(club.ann, "challenge")).response
    notice = (await club.slash(club.ann, "tournament")).response
    await club.slash(club.bob, "start")
    resign = f"ft:resign:{club.game('id')}"
    await club.env.bot.services.close()
    club.path.unlink()
    assert lost or call_main("restore", "copy.db").returncode == 0
    restores = 1
    await club.restart()

    await club.slash(club.member("Stranger"), "host")
    await club.slash(club.bob, "start")
    await club.slash(club.member("Organiser"), "tournament")
    before = club.games()
    assert "cannot be found" in text((await club.click(club.bob, challenge, "join")).response)
    assert "cannot be found" in text((await club.press(club.bob, challenge, resign)).response)
    assert "cannot be found" in text((await club.click(club.bob, notice, "enter")).response)
    assert club.games() == before


KILL_AT = {
    "the copy": "import pathlib; pathlib.Path.replace = die",
    "the upgrade": "from alembic import command; command.upgrade = die",
    "the end": "from db.storage import migrate; migrate._keep_copies = die",
}


@pytest.mark.slow
def test_upgrades_that_are_killed_leave_one_copy_between_them():
    shutil.copy(DATA / "release-1.1.0.db", "fantan.db")
    for step in "the copy", "the copy", "the upgrade", "the upgrade", "the copy", "the end":
        program = altered("import os; die = lambda *_: os._exit(9)", KILL_AT[step])
        assert fantan(program=program, DISCORD_TOKEN="a.b-c").returncode == 9
        assert len(list(Path().glob("fantan.db.schema-*"))) == 1
    assert "Discord cannot be reached" in fantan(DISCORD_TOKEN="a.b-c").stderr
    (copy,) = Path().glob("fantan.db.schema-*")
    assert re.fullmatch(r"fantan.db.schema-0004-\d+-\d+", copy.name)
    assert inspect_file(copy) == "0004"


def test_a_backup_or_a_restore_clears_away_what_a_killed_one_left():
    for name in "fantan.db.incoming", "fantan.db.incoming.7.partial", "a[1].db.7.partial", "a[1].db.7.partial-journal":
        Path(name).write_text("half")
    restore(DATA / "release-1.1.0.db", Path("fantan.db").resolve())
    back_up(Path("fantan.db"), Path("a[1].db"))
    assert sorted(path.name for path in Path().iterdir()) == ["a[1].db", "fantan.db"]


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
    path = Path(shutil.copy(OUTDATED, tmp_path / "fantan.db"))
    spoil(path, how)
    before = path.read_bytes()
    done = call_main(DISCORD_TOKEN="a.b-c")
    assert done.returncode == 78
    assert str(path) in done.stderr
    assert (how if how in ("newer", "another program's") else "damaged") in done.stderr
    assert call_main("restore", path, DATABASE_URL="sqlite:///other.db").returncode == 78
    assert path.read_bytes() == before
    assert not Path("other.db").exists()


def test_restoring_something_that_is_no_backup_says_that_nothing_was_restored():
    Path("notes.txt").write_text("not a database" * 99)
    assert call_main("restore", "notes.txt").stderr.endswith("(file is not a database). Nothing was restored.\n")
