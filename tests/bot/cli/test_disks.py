"""Disks that are read-only, full, wiped or another user's."""

import os
import shutil
import sqlite3
import stat
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from bot.runtime import wiped_disks
from bot.runtime.settings import Settings
from db.errors import UnusableDatabase
from db.storage import files
from db.storage.migrate import migrate
from db.storage.urls import parse_url
from tests.support.command import FANTAN, fantan
from tests.support.games import DATA

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("setpriv"), reason="needs Linux and its util-linux programs"),
]
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
#: Root may write to anything, unless it drops these capabilities.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * IS_ROOT + [FANTAN]
NO_ROOM = ["prlimit", "--fsize=0", FANTAN]
TOKEN = {"DISCORD_TOKEN": "a.b-c"}


@pytest.fixture
async def database(tmp_path):
    await migrate(parse_url("sqlite:///fantan.db"))
    yield tmp_path / "fantan.db"
    tmp_path.chmod(0o700)


@pytest.mark.parametrize("what", ["file", "folder", "empty folder"])
def test_a_read_only_place_fails_the_check_by_name(database, what):
    if what == "empty folder":
        database.unlink()
    (place := database if what == "file" else database.parent).chmod(0o500)
    done = fantan("check", "--offline", program=AS_A_USER, **TOKEN)
    assert done.returncode == 78
    assert "Database: fine" not in done.stdout
    assert f"{place} is read-only" in done.stderr
    assert "chown" in done.stderr


def test_a_read_only_file_can_still_be_exported(database):
    database.chmod(0o400)
    assert fantan("export", program=AS_A_USER).returncode == 0


@pytest.mark.parametrize("new", [False, True])
def test_a_full_disk_is_named_with_a_status_that_is_retried(database, new):
    if new:
        database.unlink()
    done = fantan(program=NO_ROOM, **TOKEN)
    assert done.returncode == 1
    assert "permissions" not in done.stderr
    assert f"{database} cannot be written" in done.stderr
    assert "disk is full" in done.stderr
    assert fantan("check", "--offline", **TOKEN).returncode == 0


def test_no_room_for_the_copy_before_an_upgrade_is_named_with_a_status_that_is_retried():
    shutil.copy(DATA / "release-1.0.0.db", "fantan.db")
    done = fantan(program=["prlimit", "--fsize=40000", FANTAN], **TOKEN)
    assert done.returncode == 1
    assert "permissions" not in done.stderr
    assert all(words in done.stderr for words in ("before an upgrade", "fantan.db.schema-0001", "Make room"))
    assert fantan("check", "--offline", **TOKEN).returncode == 0


def test_a_backup_that_does_not_fit_is_named_and_leaves_nothing(database):
    done = fantan("backup", "copy.db", program=["prlimit", "--fsize=40000", FANTAN])
    assert done.returncode == 1
    assert list(Path().glob("copy*")) == []
    assert f"{database.with_name('copy.db')} cannot be written" in done.stderr


@pytest.mark.parametrize("command", ["replay", "engine", "arena --rounds 2", "export"])
def test_output_to_a_full_disk_is_explained(command):
    shutil.copy(DATA / "release-1.0.0.db", "fantan.db")
    done = fantan(program=["sh", "-c", f'"$0" {command} >/dev/full', FANTAN], stdin=b"{}\n")
    assert done.returncode == 1
    assert done.stderr.endswith("cannot be written (No space left on device). Make room, or use another disk.\n")


@pytest.mark.skipif(not IS_ROOT, reason="only root can give a file away")
@pytest.mark.parametrize("lost", [False, True])
def test_a_restore_by_root_leaves_the_file_to_the_bots_user(database, lost):
    files.back_up(database, Path("copy.db"))
    database.chmod(0o640)
    os.chown(database.parent if lost else database, 1234, 5678)
    if lost:
        database.unlink()
    files.restore(Path("copy.db"), database)
    found = database.stat()
    assert found.st_uid == 1234
    assert found.st_gid == 5678
    assert stat.S_IMODE(found.st_mode) == (0o600 if lost else 0o640)


async def test_a_sqlite_that_is_too_old_is_named_before_a_file_is_made(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.22.0")
    with pytest.raises(UnusableDatabase, match=r"has SQLite 3\.22\.0, and Fan-Tan needs 3\.\d+ or later"):
        await migrate(parse_url("sqlite:///fantan.db"))
    assert list(Path().iterdir()) == []


def test_a_wiped_disk_is_refused_only_where_the_default_file_is_on_it(monkeypatch):
    assert wiped_disks.require_lasting(Settings()) is None
    monkeypatch.setenv("DYNO", "worker.1")
    assert fantan("check", "--offline", **TOKEN).returncode == 78
    named = fantan("check", "--offline", DATABASE_URL="sqlite:///fantan.db", **TOKEN)
    assert named.returncode == 0
    assert f"Unless {Path('fantan.db').resolve()} is on a lasting volume" in named.stdout
    assert wiped_disks.require_lasting(Settings(database_url="postgres://db.example/cards")) is None
    monkeypatch.setattr(os.path, "ismount", lambda _: True)
    assert wiped_disks.require_lasting(Settings()) is None


@pytest.mark.parametrize("killed", [False, True])
def test_a_database_on_a_full_disk_can_be_read_and_rescued(killed):
    if subprocess.run(["unshare", "-rm", "true"], check=False).returncode:
        pytest.skip("needs to mount a small disk")
    for folder in "disk", "left":
        Path(folder).mkdir()
    shutil.copy(DATA / "release-1.2.0.db", "whole.db")
    with closing(sqlite3.connect("whole.db", isolation_level=None)) as bot:
        bot.executescript("PRAGMA journal_mode=WAL; INSERT INTO players VALUES (7, 1, 'Zed')")
        for suffix in ("", "-wal") if killed else ("",):
            shutil.copy(f"whole.db{suffix}", f"left/fantan.db{suffix}")
    script = (
        "mount -t tmpfs -o size=2m none disk && cp left/* disk && cd disk && ! cat /dev/zero >filler && "
        '"$0" backup ../out.db && "$0" check --offline && "$0" export >../rounds && ls >../files'
    )
    done = fantan(program=["unshare", "-rm", "sh", "-c", script, FANTAN], **TOKEN)
    assert done.returncode == 0, done.stderr
    assert f"{3 + killed} players, 16 games" in done.stdout
    assert "is full" in done.stdout
    assert Path("rounds").read_text().count("\n") == 8
    assert f"{3 + killed} players" in fantan("check", "--offline", DATABASE_URL="sqlite:///out.db", **TOKEN).stdout
    assert killed or Path("files").read_text().split() == ["fantan.db", "filler"]


def test_a_restore_that_does_not_fit_suggests_no_other_folder():
    done = fantan("restore", DATA / "release-1.2.0.db", program=["prlimit", "--fsize=40000", FANTAN])
    assert done.stderr.endswith("Make room there.\n")
