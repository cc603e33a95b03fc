"""Bringing a database up to this version's schema."""

import asyncio
import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import Final

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection

from db.engine import Database
from db.files import UnusableDatabase, back_up, inspect_file

log = logging.getLogger(__name__)

SCRIPTS: Final = Path(__file__).with_name("migrations")
#: Any number will do, as long as every process uses the same one.
_ADVISORY_LOCK: Final = 0x0FA7_7A77


def is_current(revision: str | None, name: object) -> bool:
    """Whether a revision is this version's. Raises UnusableDatabase for one that it does not know."""
    scripts = ScriptDirectory(str(SCRIPTS))
    if revision is not None and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise UnusableDatabase(
            f"{name} was written by a newer version of Fan-Tan (schema {revision}). "
            "It was left untouched. Upgrade the bot, or restore an older backup."
        )
    return revision == scripts.get_current_head()


async def migrate(url: URL, *, thorough: bool = False) -> None:
    """Check the database, and upgrade it in one transaction if it is behind. Safe to run in many processes."""
    database = Database(url, patience=30)
    try:
        if database.path:
            revision = await asyncio.to_thread(inspect_file, database.path, thorough=thorough)
            if is_current(revision, database):
                return
            with suppress(OSError):  # SQLite will say why, if the file cannot be made
                database.path.touch(mode=0o600)  # it holds hidden cards and people's names
        async with database.write() as connection:
            if not database.path:
                await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})")
            await connection.run_sync(_upgrade, database)
    finally:
        await database.close()


def _upgrade(connection: Connection, database: Database) -> None:
    # Read again under the lock: another process may have just done the work.
    revision = MigrationContext.configure(connection).get_current_revision()
    if is_current(revision, database):
        return
    if revision and database.path:
        copy = database.path.with_name(f"{database.path.name}.schema-{revision}-{time.strftime('%Y%m%d-%H%M%S')}")
        back_up(database.path, copy)
        log.info("Copied the database to %s before upgrading it", copy)
    command.upgrade(alembic_config(connection), "head")


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    return config
