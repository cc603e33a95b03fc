import asyncio
from pathlib import Path

import pytest
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    Integer,
    MetaData,
    Table,
    Text,
    bindparam,
    exc,
    select,
    text,
    update,
)
from sqlalchemy.exc import IntegrityError

from db.errors import Duplicate, WritesQueued
from db.storage.engine import Database, Update
from db.storage.locks import locks_on
from db.storage.migrate import migrate
from db.storage.urls import parse_url


@pytest.mark.parametrize(
    ("statement", "values"),
    [
        ("SELEKT 1", {}),
        ("SELECT no_such_column FROM games", {}),
        ("SELECT * FROM no_such_table", {}),
        ("SELECT abs(-9223372036854775807 - 1)", {}),
        ("SELECT * FROM games WHERE id = :id", {"id": object()}),
    ],
)
async def test_a_mistake_in_a_statement_is_not_called_an_outage(database_url, statement, values):
    database = Database(parse_url(database_url), patience=10)
    await migrate(database.url)
    with pytest.raises(exc.DBAPIError):
        await database.commit(lambda connection: connection.execute(text(statement), values))
    await database.ping()
    await database.close()


@pytest.mark.parametrize(("writes", "each", "refused"), [(4, 0.4, 0), (3, 1.5, 2), (40, 0.3, 6)])
async def test_a_write_waits_for_as_long_as_the_queue_moves_but_not_for_ever(monkeypatch, writes, each, refused):
    database, loop, now = Database(parse_url("sqlite:///a.db")), asyncio.get_running_loop(), 0.0

    async def slow_write():
        nonlocal now
        async with database.write():
            now += each
            for _ in range(5):  # let the timers that are now due fire
                await asyncio.sleep(0)

    with monkeypatch.context() as patch:
        patch.setattr(loop, "time", lambda: now)
        outcomes = await asyncio.gather(*(slow_write() for _ in range(writes)), return_exceptions=True)
    await database.close()
    assert [type(one) for one in outcomes] == [type(None)] * (writes - refused) + [WritesQueued] * refused


async def test_sqlite_keeps_one_writer_and_a_failed_or_cancelled_write_leaves_nothing_on_it():
    database, begun = Database(parse_url("sqlite:///a.db")), asyncio.Event()

    async def insert(number, then=None):
        async with database.write() as connection:
            await connection.execute(text("INSERT INTO numbers VALUES (:number)"), {"number": number})
            await (then or asyncio.sleep(0))
            return connection

    async def hang():
        begun.set()
        await asyncio.Future()

    await database.commit(lambda connection: connection.execute(text("CREATE TABLE numbers (n INTEGER UNIQUE)")))
    assert await insert(1) is await insert(2)
    with pytest.raises(Duplicate):
        await insert(2)
    hung = asyncio.create_task(insert(3, hang()))
    await begun.wait()
    hung.cancel()
    await insert(4)
    async with database.read() as connection:
        assert (await connection.scalars(text("SELECT n FROM numbers"))).all() == [1, 2, 4]
    await database.close()
    assert not Path("a.db-wal").exists()  # SQLite removes the log when the last connection closes


async def test_a_direct_update_stores_and_fails_as_any_other_does(database_url):
    things = Table(
        "things",
        MetaData(),
        Column("id", Integer, primary_key=True),
        *(Column(name, kind) for name, kind in (("big", BigInteger), ("flag", Boolean), ("time", Float))),
        Column("name", Text, unique=True),
    )
    database, by_id = (
        Database(parse_url(database_url), patience=10),
        update(things).where(things.c.id == bindparam("at")),
    )
    values = {"name": "'; é 😀", "time": 1.5, "flag": True, "big": 2**63 - 1}

    def change(at, **values):
        return database.submit(Update(by_id, {"at": at, **values}))

    async with database.write() as connection:
        await connection.run_sync(things.create)
        await connection.execute(things.insert(), [{"id": 1, "name": "a"}, {"id": 2, "name": "b"}])
    with pytest.raises(Duplicate):
        await change(1, name="b")
    together = await asyncio.gather(change(1, name="b"), change(2, big=5), return_exceptions=True)
    assert isinstance(together[0], Duplicate)
    await change(2, big=None)
    assert await asyncio.gather(change(1, **values), change(2, name=None), change(3, flag=True)) == [1, 1, 0]
    async with database.read() as connection:
        stored = [row._asdict() for row in await connection.execute(select(things).order_by(things.c.id))]
    await database.close()
    assert stored == [{"id": 1, **values}, {"id": 2, **dict.fromkeys(values)}]


async def test_a_broken_constraint_is_a_bug_unless_it_is_a_repeated_value(database_url):
    database = Database(parse_url(database_url), patience=10)

    def run(statement):
        return database.commit(lambda connection: connection.execute(text(statement)))

    await run(
        "CREATE TABLE things (id int PRIMARY KEY, size int NOT NULL CHECK (size > 0), part int REFERENCES things)"
    )
    await run("INSERT INTO things VALUES (1, 1, 1)")
    with pytest.raises(Duplicate):
        await run("INSERT INTO things VALUES (1, 1, 1)")
    for values in "2, NULL, 1", "2, 0, 1", "2, 1, 9":
        with pytest.raises(IntegrityError):
            await run(f"INSERT INTO things VALUES ({values})")
    await database.close()


async def exclude_each_other(address):
    url = parse_url(address)
    await migrate(url)
    first, second = locks_on(url), locks_on(url)
    assert await first.take(2, 0)
    assert not await second.take(2, 0)
    assert await second.take(2, 1)
    assert await second.other_groups(2) == set()
    assert await second.other_groups(3) == {2}
    await first.renew()
    await first.release()
    assert await second.take(2, 0)
    await second.release()
    assert await first.other_groups(3) == set()
    await first.release()


async def test_a_lock_has_one_holder_at_a_time(database_url):
    await exclude_each_other(database_url)


async def test_a_lock_has_one_holder_through_a_pooler(pooler):
    await exclude_each_other((await pooler())[0])


async def test_moves_that_are_written_together_all_fail_when_one_fills_the_disk(tmp_path):
    database = Database(parse_url(f"sqlite:///{tmp_path}/full.db"), patience=10)
    await migrate(database.url)
    things = Table("things", MetaData(), Column("id", Integer, primary_key=True), Column("text", Text))
    async with database.write() as connection:
        await connection.run_sync(things.create)
        await connection.execute(things.insert(), [{"id": at, "text": "old"} for at in range(3)])
        pages = (await connection.exec_driver_sql("PRAGMA page_count")).scalar()
        await connection.exec_driver_sql(f"PRAGMA max_page_count={pages}")
    by_id = things.update().where(things.c.id == bindparam("at"))
    writes = [Update(by_id, {"at": at, "text": text}) for at, text in enumerate(("new", "x" * 900_000, "new"))]
    outcomes = await asyncio.gather(*map(database.submit, writes), return_exceptions=True)
    async with database.read() as connection:
        stored = [row.text for row in await connection.execute(things.select())]
    await database.close()
    assert all(isinstance(outcome, Exception) for outcome in outcomes)
    assert stored == ["old"] * 3
