import asyncio
import re
from types import SimpleNamespace

import pytest
from sqlalchemy import Boolean, Text, delete, text

from db.models import metadata
from db.storage import ids
from db.storage.engine import Database
from db.storage.migrate import migrate
from db.storage.urls import parse_url
from tests.support.paths import ROOT

WITH_IDS = [table for table in metadata.sorted_tables if table.autoincrement_column is not None]


@pytest.fixture
async def database(database_url):
    await migrate(url := parse_url(database_url))
    opened = Database(url, patience=10)
    yield opened
    await opened.close()


def any_row(table):
    needed = (column for column in table.c if not (column.nullable or column.primary_key))
    return {column.name: {Text: "", Boolean: False}.get(type(column.type), 0) for column in needed}


async def test_ids_grow_through_a_race_a_lost_database_and_a_clock_set_back(database, monkeypatch):
    now = 1_800_000_000
    monkeypatch.setattr(ids, "time", SimpleNamespace(time=lambda: now))
    for table in WITH_IDS:

        def insert(table=table):
            return database.commit(ids.insert_with_new_id, table, any_row(table))

        given = sorted(await asyncio.gather(*(insert() for _ in range(6))))
        async with database.write() as connection:
            await connection.execute(delete(table))
            if database.path:
                await connection.execute(text("DELETE FROM sqlite_sequence"))
        now += 1
        given.append(await insert())
        now -= 1000
        given.append(await insert())
        assert given == sorted(set(given))


def test_no_row_is_given_an_id_in_any_other_way():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "db").rglob("*.py"))
    for table in WITH_IDS:
        assert f"insert_with_new_id(connection, {table.name}," in source
        assert not re.search(rf"\b{table.name}\.insert\(", source)
