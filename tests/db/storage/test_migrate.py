import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from db.errors import UnusableDatabase
from db.models import metadata
from db.storage import migrate as migrating
from db.storage.engine import Database
from db.storage.migrate import alembic_config, migrate
from db.storage.urls import describe, parse_url


@pytest.fixture
async def database(database_url):
    opened = Database(parse_url(database_url), patience=10)
    yield opened
    await opened.close()


@pytest.mark.filterwarnings("ignore:.*expression-based index")
@pytest.mark.slow
async def test_migrations_give_the_models_schema_and_go_down_again(database):
    await asyncio.gather(*(migrate(database.url) for _ in range(4)))
    async with database.write() as connection:
        assert (
            await connection.run_sync(lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)) == []
        )
        await connection.run_sync(lambda sync: command.downgrade(alembic_config(sync), "base"))
        assert await connection.run_sync(lambda sync: inspect(sync).get_table_names()) == ["alembic_version"]


async def test_a_database_from_a_newer_version_is_refused(database):
    await migrate(database.url)
    async with database.write() as connection:
        await connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(UnusableDatabase, match="newer version"):
        await migrate(database.url)


async def test_sqlite_runs_in_wal_mode_with_foreign_keys_and_a_busy_timeout():
    database = Database(parse_url("sqlite:///a.db"))
    async with database.read() as connection:
        assert await connection.scalar(text("PRAGMA journal_mode")) == "wal"
        assert await connection.scalar(text("PRAGMA foreign_keys")) == 1
        assert await connection.scalar(text("PRAGMA busy_timeout")) == 1000
        assert await connection.scalar(text("PRAGMA synchronous")) == 2
        assert await connection.scalar(text("PRAGMA fullfsync")) == 1
    await database.close()


@pytest.mark.parametrize("fails", [False, True])
async def test_a_copy_is_made_before_an_upgrade_and_a_failed_one_changes_nothing(tmp_path, monkeypatch, fails):
    url = parse_url("sqlite:///a.db")
    await migrate(url)
    assert list(tmp_path.glob("a.db.*")) == []
    head = ScriptDirectory(str(migrating.SCRIPTS)).get_current_head()
    scripts = shutil.copytree(migrating.SCRIPTS, tmp_path / "scripts")
    (scripts / "versions" / "later.py").write_text(
        f"from alembic import op\nrevision, down_revision = 'later', '{head}'\n"
        f"def upgrade():\n    op.execute('CREATE TABLE added (x)')\n    assert not {fails}\n"
    )
    monkeypatch.setattr(migrating, "SCRIPTS", scripts)
    outcome = await asyncio.gather(migrate(url), return_exceptions=True)

    def state(path):
        with closing(sqlite3.connect(path)) as connection:
            added = "SELECT count(*) FROM sqlite_master WHERE name = 'added'"
            return connection.execute(f"SELECT version_num, ({added}) FROM alembic_version").fetchone()

    assert isinstance(outcome[0], AssertionError) == fails
    assert state("a.db") == ((head, 0) if fails else ("later", 1))
    assert [state(copy) for copy in tmp_path.glob(f"a.db.schema-{head}-*")] == [(head, 0)]


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg2", "postgresql+asyncpg"])
def test_postgresql_addresses_are_taken_as_hosting_services_give_them(scheme):
    url = parse_url(f"{scheme}://ann:s3cret@db.example:5433/cards?sslmode=require&channel_binding=require")
    assert url.drivername == "postgresql+asyncpg"
    assert url.password == "s3cret"
    assert url.query["ssl"] == "verify-full"
    assert "s3cret" not in describe(url)
