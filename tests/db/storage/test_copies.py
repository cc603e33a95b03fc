"""The daily copies, and how long any copy is kept."""

import logging
import os
import shutil
import sqlite3
import stat
import sys
import time
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.runtime.backups import back_up_daily
from bot.runtime.settings import Settings
from db.errors import StorageUnavailable
from db.storage import copies
from db.storage.engine import Database
from db.storage.files import inspect_file
from db.storage.migrate import migrate
from tests.support.command import fantan
from tests.support.in_process import call_main
from tests.support.paths import OUTDATED

TODAY = date.today()  # noqa: DTZ011 - files are dated by this machine's clock
TOKEN = {"DISCORD_TOKEN": "a.b-c"}


async def run_job(*days, **values):
    """The daily job on each of these days, counted from today."""
    settings = Settings(**values)
    if not (database := Database(settings.database_url)).path.exists():
        shutil.copy(OUTDATED, database.path)
    for day in days:
        await back_up_daily(settings, database, TODAY + timedelta(day))
    await database.close()


def daily(*days):
    return [f"fantan-daily-{TODAY + timedelta(day)}.db" for day in days]


def names(folder="backups"):
    return sorted(path.name for path in Path(folder).iterdir())


def damage(path):
    Path(path).write_bytes(Path(path).read_bytes()[:-20_000] + b"\xff" * 20_000)


async def test_seven_private_checked_copies_are_kept():
    await run_job(*range(9), 8)
    assert names() == daily(*range(2, 9))
    assert inspect_file(newest := Path("backups", *daily(8)), thorough=True) == "0008"
    if sys.platform != "win32":
        assert [stat.S_IMODE(path.stat().st_mode) for path in (newest.parent, newest)] == [0o700, 0o600]


async def test_the_settings_choose_the_folder_and_the_number():
    await run_job(0, backup_days=0)
    assert not Path("backups").exists()
    await run_job(0, 1, 2, backup_days=2, backup_dir="safe")
    assert names("safe") == daily(1, 2)


async def test_two_bots_can_share_a_folder():
    for home in "one", "two":
        Path(home).mkdir()
        await run_job(0, 1, backup_days=1, backup_dir="safe", database_url=f"sqlite:///{home}/fantan.db")
    assert len(names("safe")) == 2


async def test_a_copy_from_a_fast_clock_does_not_take_the_place_of_real_ones_or_live_for_ever():
    await run_job(400)
    os.utime(Path("backups", *daily(400)), (time.time() + 400 * 24 * 3600,) * 2)
    await run_job(0, 1, backup_days=2)
    assert names() == daily(0, 1, 400)
    await run_job(*range(2, 29), backup_days=0)
    assert daily(400)[0] not in names()


async def test_a_slow_clock_costs_no_copy():
    await run_job(0, 1, -20, backup_days=2)
    assert names() == daily(-20, 0, 1)


async def test_copies_are_deleted_after_the_folder_or_the_databases_name_has_changed():
    await run_job(0)
    await run_job(0, backup_dir="first")
    Path("first/notes-daily-2020-01-01.db").write_text("another program's")
    await run_job(29, backup_dir="second", database_url="sqlite:///renamed.db")
    assert (names(), names("first")) == ([], ["notes-daily-2020-01-01.db"])


@pytest.mark.parametrize("state", ["gone", "empty"])
async def test_a_new_database_is_pointed_out_and_its_copies_replace_none_of_the_earlier_ones(state, migrated_file):
    await run_job(0)
    Path("fantan.db").unlink() if state == "gone" else Path("fantan.db").write_bytes(b"")
    quote = '"' * (sys.platform == "win32")  # for the backslashes
    advice = f"has 16 games. To restore it, run: fantan restore {quote}{Path('backups', *daily(0)).resolve()}{quote}"
    named = {"DATABASE_URL": "sqlite:///fantan.db", **TOKEN}
    assert (done := call_main(**TOKEN)).returncode == 78
    assert f"which is {state}" in done.stderr
    assert advice in done.stderr
    assert advice in call_main("check", "--offline", **named).stdout
    shutil.copy(migrated_file, "fantan.db")
    await run_job(1, 2, 3, backup_days=2)
    assert names() == daily(0, 2, 3)
    assert advice in call_main("restore", "backups").stderr


@pytest.mark.slow
async def test_a_named_database_starts_anew_with_a_warning():
    await run_job(0)
    Path("fantan.db").unlink()
    said = fantan(DATABASE_URL="sqlite:///fantan.db", **TOKEN).stderr
    assert "has 16 games. To restore it" in said
    assert "Discord cannot be reached" in said


async def test_the_warning_says_which_job_failed(caplog):
    Path("backups", *daily(-40)).mkdir(parents=True)
    await run_job(0)
    assert "Deleting the old copies of the database failed" in caplog.text
    assert "daily copy" not in caplog.text


async def test_a_copy_never_fills_the_disk_and_never_costs_the_newest_one(monkeypatch, caplog):
    await run_job(0, 1, 2)
    size = Path("fantan.db").stat().st_size
    disk = SimpleNamespace(free=copies._SPARE_ROOM + size)
    monkeypatch.setattr(shutil, "disk_usage", lambda _folder: disk)
    await run_job(3)
    assert names() == daily(1, 2, 3)
    disk.free = copies._SPARE_ROOM - size
    with caplog.at_level(logging.WARNING):
        await run_job(4)
    assert names() == daily(1, 2, 3)
    assert "set BACKUP_DIR to a folder on another disk" in caplog.text


@pytest.mark.slow
async def test_damage_costs_no_good_copy_and_every_message_names_the_newest(logged_errors):
    await run_job(0, 1, 2, backup_days=3)
    good, spoilt = (Path("backups", name).resolve() for name in daily(1, 2))
    os.utime(Path("backups", *daily(0)), (time.time() - 60,) * 2)
    damage("fantan.db")
    damage(spoilt)
    await run_job(3, backup_days=3)
    assert names() == daily(0, 1, 2)
    said = [logged_errors.pop().getMessage()]
    said += [call_main(*command, **TOKEN).stderr for command in (("check",), ("export",), ("backup", "a.db"))]
    said.append(fantan(**TOKEN).stderr)
    assert all(
        "is damaged" in one and "fantan restore " in one and one.rstrip('"\n').endswith(str(good)) for one in said
    )
    assert call_main("restore", good).returncode == 0
    assert "Database: fine" in call_main("check", "--offline", **TOKEN).stdout


@pytest.mark.parametrize("backup_days", [0, 30])
async def test_no_copy_of_the_bots_own_outlives_thirty_days_and_the_hosts_are_left_alone(backup_days):
    def made(name, *, days_by_its_time=0):
        Path(name).touch()
        os.utime(name, (time.time() - days_by_its_time * 24 * 3600,) * 2)
        return Path(name)

    def stamp(days):
        return f"{TODAY - timedelta(days):%Y%m%d}-120000"

    Path("backups").mkdir()
    old = [
        made(f"fantan.db.schema-0004-{stamp(29)}"),
        made(f"fantan.db.replaced-{stamp(40)}"),
        made(f"fantan.db.replaced-{stamp(40)}-wal"),
        made(f"fantan.db.replaced-{stamp(0)}", days_by_its_time=31),
        made("fantan.db.schema-0004-upgrading", days_by_its_time=31),
        made("fantan.db.incoming", days_by_its_time=31),
        made(f"backups/{daily(-29)[0]}"),
    ]
    kept = [
        made(f"fantan.db.schema-0008-{stamp(28)}", days_by_its_time=28),
        made(f"backups/{daily(-28)[0]}"),
        made("backups/fantan-2020-01-01-120000.db", days_by_its_time=900),
        made("monday.db", days_by_its_time=900),
    ]
    await run_job(0, backup_days=backup_days)
    assert [path for path in old + kept if path.exists()] == kept


async def test_check_counts_what_is_stored_and_dates_the_last_copy():
    shutil.copy(OUTDATED, "fantan.db")
    assert "Last copy: none yet" in call_main("check", "--offline", **TOKEN).stdout
    await run_job(0)
    os.utime(copy := Path("backups", *daily(0)).resolve(), (1_800_000_000,) * 2)
    said = call_main("check", "--offline", **TOKEN).stdout
    assert "Stored: 1 server, 3 players, 16 games\n" in said
    assert f"Last copy: made 2027-01-15 at 08:00 UTC, {copy}\n" in said


def test_backup_gives_a_dated_name_in_a_folder_and_makes_no_folder():
    shutil.copy(OUTDATED, "fantan.db")
    assert "does not exist" in call_main("backup", "usb/sub/").stderr
    assert call_main("backup", ".").returncode == 0
    (copy,) = Path().rglob("fantan-20??-??-??-??????.db")
    assert inspect_file(copy) == "0008"


async def test_the_copy_before_an_upgrade_leaves_room_to_play(monkeypatch):
    size = Path(shutil.copy(OUTDATED, "fantan.db")).stat().st_size
    monkeypatch.setattr(shutil, "disk_usage", lambda _folder: SimpleNamespace(free=size + 100_000))
    with pytest.raises(StorageUnavailable, match=r"too full to play\. Make room"):
        await migrate(Settings().database_url)
    assert inspect_file(Path("fantan.db")) == "0008"


async def test_check_counts_paused_games():
    shutil.copy(OUTDATED, "fantan.db")
    await migrate(Settings().database_url)
    with closing(sqlite3.connect("fantan.db")) as connection, connection:
        connection.execute("UPDATE games SET paused = 1 WHERE id = (SELECT min(id) FROM games WHERE ending IS NULL)")
    assert "Paused: 1 game that" in call_main("check", "--offline", **TOKEN).stdout
