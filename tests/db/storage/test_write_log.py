"""The file alone is the whole database, and a log is applied to no file but its own."""

import asyncio
import random
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import text

from db.errors import DamagedDatabase, FileReplaced, StorageUnavailable
from db.storage import engine, files, write_log
from db.storage.engine import Database
from db.storage.migrate import migrate
from db.storage.urls import parse_url

URL = "sqlite:///fantan.db"
MOVES_AN_OPEN_FILE = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file go")


@pytest.fixture
async def database(migrated_file, monkeypatch):
    """Its log is emptied only when a test asks."""
    monkeypatch.setattr(engine, "_EMPTY_LOG_AFTER", 3600)
    shutil.copy(migrated_file, "fantan.db")
    opened = Database(parse_url(URL), patience=10)
    yield opened
    await opened.close()


async def add_people(database, count=1):
    """Each person goes into two tables and their indexes, so a mix of two states shows."""
    async with database.write() as connection:
        for _ in range(count):
            person = {"id": 1 + await connection.scalar(text("SELECT count(*) FROM players")), "long": "x" * 900}
            await connection.execute(text("INSERT INTO players VALUES (:id, 1, :long)"), person)
            await connection.execute(text("INSERT INTO preferences VALUES (:id, :long)"), person)


def people_in(path):
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        named, preferring = (
            connection.execute(f"SELECT user_id FROM {one}").fetchall() for one in ("players", "preferences")
        )
    assert named == preferring == [(number + 1,) for number in range(len(named))]
    return len(named)


def as_a_kill_leaves_it(folder):
    Path(folder).mkdir()
    for path in Path().glob("fantan.db*"):
        shutil.copy(path, folder)
    return Path(folder, "fantan.db").resolve()


def by_sqlite(source, target):
    with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(target)) as copy:
        original.backup(copy)


async def test_the_file_alone_is_whole_soon_after_a_write(database, monkeypatch):
    monkeypatch.setattr(engine, "_EMPTY_LOG_AFTER", 0.01)
    for count in 1, 2:
        await add_people(database)
        await asyncio.wait_for(database._emptier, 30)
        assert people_in(shutil.copy("fantan.db", f"copy{count}.db")) == count


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
async def test_any_copy_put_in_place_after_any_kill_is_served_as_one_whole_state(database, seed):
    rng, copies, written = random.Random(seed), [], 0
    for step in range(12):
        await add_people(database, count := rng.randint(1, 9))
        written += count
        if rng.random() < 0.5:
            assert await database.flush_log()
        if step % 3 == 2:
            killed = as_a_kill_leaves_it(f"kill{step}")
            await migrate(parse_url(f"sqlite:///{killed}"))
            assert people_in(killed) == written
            for copy in rng.sample(copies, 2):
                shutil.copy(copy, killed := as_a_kill_leaves_it(f"kill{step}-{copy.stem}"))
                await migrate(parse_url(f"sqlite:///{killed}"))
                assert people_in(killed) in (people_in(shutil.copy(copy, "alone.db")), written)
        copies.append(Path(f"copy{step}.db"))
        rng.choice([shutil.copy, files.back_up, by_sqlite])(Path("fantan.db"), copies[-1])


async def test_a_kill_while_the_log_was_being_emptied_loses_nothing(database):
    await add_people(database, 40)
    killed = as_a_kill_leaves_it("killed")
    with closing(sqlite3.connect("fantan.db")) as connection:
        connection.execute("PRAGMA wal_checkpoint")
    with killed.open("r+b") as file:  # only the first pages have arrived
        file.write(Path("fantan.db").read_bytes()[:20_000])
    await migrate(parse_url(f"sqlite:///{killed}"))
    assert people_in(killed) == 40


async def test_a_log_with_no_stamp_is_refused_if_it_does_not_fit_the_file(database):
    """As 1.2.0 leaves it."""
    shutil.copy("fantan.db", "backup.db")
    with closing(sqlite3.connect("fantan.db", isolation_level=None)) as old_bot:
        for person in range(1, 61):
            old_bot.execute("INSERT INTO players VALUES (?, 1, ?)", (person, "x" * 900))
            if person == 50:
                old_bot.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        killed = as_a_kill_leaves_it("killed")
    shutil.copy("backup.db", killed)
    with pytest.raises(DamagedDatabase):
        await migrate(parse_url(f"sqlite:///{killed}"))
    assert killed.read_bytes() == Path("backup.db").read_bytes()


@pytest.mark.parametrize(
    "how", [*(pytest.param(how, marks=MOVES_AN_OPEN_FILE) for how in ("moved away", "renamed over")), "copied over"]
)
async def test_a_file_that_is_replaced_under_a_running_bot_stops_it_and_is_left_untouched(database, how):
    await add_people(database, 3)
    files.back_up(Path("fantan.db"), Path("backup.db"))
    await add_people(database, 30)
    assert await database.flush_log()
    await add_people(database)
    if how != "copied over":
        Path("fantan.db").rename("moved.db")
    if how != "moved away":
        shutil.copy("backup.db", "fantan.db")
    with pytest.raises(FileReplaced, match=r"fantan\.db was moved, deleted or replaced"):
        await asyncio.wait_for(database.watch_file(), 30)
    assert not await database.flush_log()
    await database.close()
    if how != "moved away":
        assert Path("fantan.db").read_bytes() == Path("backup.db").read_bytes()
        await migrate(parse_url(URL))
        assert people_in("fantan.db") == 3


@MOVES_AN_OPEN_FILE
async def test_a_write_to_a_deleted_file_is_refused(database):
    await add_people(database)
    assert await database.flush_log()
    Path("fantan.db").unlink()
    with pytest.raises(StorageUnavailable, match="deleted"):
        await add_people(database)


async def test_a_log_that_a_reader_holds_is_emptied_once_it_lets_go(database, monkeypatch):
    monkeypatch.setattr(engine, "_EMPTY_LOG_AFTER", 0.01)
    with closing(sqlite3.connect("fantan.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM players").fetchall()
        await add_people(database)
        assert not await database.flush_log()
    await asyncio.wait_for(database._emptier, 30)
    assert Path("fantan.db-wal").stat().st_size == 0


async def test_the_file_stays_one_whole_state_while_it_is_held_still(database):
    await add_people(database, 5)
    async with database.file_held_still():
        await add_people(database, 5)
        assert not await database.flush_log()
        assert people_in(shutil.copy("fantan.db", "copy.db")) == 5


@pytest.mark.parametrize("make_copy", [files.back_up, by_sqlite])
async def test_a_copy_over_a_file_whose_log_is_empty_stops_the_bot(database, make_copy):
    await add_people(database, 3)
    make_copy(Path("fantan.db"), Path("backup.db"))
    await add_people(database, 30)
    assert await database.flush_log()
    shutil.copy("backup.db", "fantan.db")
    with pytest.raises(FileReplaced):
        await asyncio.wait_for(database.watch_file(), 5)
    with pytest.raises(StorageUnavailable, match="replaced"):
        await add_people(database)
    await database.close()
    assert Path("fantan.db").read_bytes() == Path("backup.db").read_bytes()


async def test_another_shards_writes_are_not_taken_for_a_copy(database):
    other = Database(parse_url(URL), patience=10)
    for one in database, other, other, database, other, database:
        await add_people(one)
        assert await one.flush_log()
    await other.close()
    assert people_in("fantan.db") == 6


def killed_with_an_unstamped_log():
    with closing(sqlite3.connect("fantan.db", isolation_level=None)) as old_bot:
        old_bot.execute("PRAGMA journal_mode=WAL")
        old_bot.execute("INSERT INTO players VALUES (1, 1, 'Ann')")
        old_bot.execute("INSERT INTO preferences VALUES (1, '{}')")
        return as_a_kill_leaves_it("killed")


async def test_a_log_with_no_stamp_is_applied_once_it_and_the_file_are_copied(database, caplog):
    killed = killed_with_an_unstamped_log()
    before = [Path(f"{killed}{suffix}").read_bytes() for suffix in ("", "-wal")]
    await migrate(parse_url(f"sqlite:///{killed}"))
    kept = sorted(killed.parent.glob("*.replaced-*"))
    assert [path.read_bytes() for path in kept] == before
    assert str(kept[0]) in caplog.text
    assert people_in(killed) == 1


async def test_a_log_with_no_stamp_is_never_applied_to_a_backup(database):
    files.back_up(Path("fantan.db"), Path("backup.db"))
    with closing(sqlite3.connect("backup.db")) as backup:  # as 1.2.0 made them
        backup.executescript("PRAGMA application_id = 0; PRAGMA user_version = 0")
    shutil.copy("backup.db", "fantan.db")
    shutil.copy("backup.db", killed := killed_with_an_unstamped_log())
    await migrate(parse_url(f"sqlite:///{killed}"))
    assert people_in(killed) == 0


def no_room(_connection):
    error = sqlite3.OperationalError("database or disk is full")
    error.sqlite_errorname, error.sqlite_errorcode = "SQLITE_FULL", sqlite3.SQLITE_FULL
    raise error


async def test_a_log_with_no_room_for_its_last_stamp_is_still_emptied(database, monkeypatch):
    await add_people(database)
    monkeypatch.setattr(write_log, "_rename_contents", no_room)
    assert await database.flush_log()
    assert people_in(shutil.copy("fantan.db", "copy.db")) == 1


async def test_the_warning_about_a_full_log_gives_the_cause(database, monkeypatch, caplog):
    monkeypatch.setattr(engine, "_EMPTY_LOG_AFTER", 0.001)
    monkeypatch.setattr(engine, "_TRIES_BEFORE_A_WARNING", 1)
    monkeypatch.setattr(write_log.WriteLog, "empty", lambda log: bool(caplog.text) or no_room(log))
    await add_people(database)
    await asyncio.wait_for(database._emptier, 30)
    assert "cannot be emptied: database or disk is full" in caplog.text
