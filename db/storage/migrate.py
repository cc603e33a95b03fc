"""Bringing a database up to this version's schema."""

import asyncio
import glob
import logging
import random
import time
from contextlib import suppress
from pathlib import Path
from typing import Final

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, text

from db.errors import StorageUnavailable, UnusableDatabase
from db.storage import privileges
from db.storage.engine import Database
from db.storage.faults import denied_access, driver_error, file_trouble
from db.storage.files import (
    back_up,
    create_private,
    inspect_file,
    keep_doubtful_log,
    remove_unfinished,
    require_room_to_copy,
    set_foreign_log_aside,
)

log = logging.getLogger(__name__)

SCRIPTS: Final = Path(__file__).parent.with_name("migrations")
#: Any number will do, as long as every process uses the same one.
_ADVISORY_LOCK: Final = 0x0FA7_7A77
#: The suffix of the backup made before an upgrade, until the upgrade commits. Each try replaces the last try's backup.
_UPGRADING: Final = "upgrading"


def is_current(revision: str | None, name: object) -> bool:
    """Whether a revision is this version's. Raises UnusableDatabase for one that it does not know."""
    scripts = ScriptDirectory(str(SCRIPTS))
    if revision is not None and revision not in {script.revision for script in scripts.walk_revisions()}:
        raise UnusableDatabase(
            f"{name} was written by a newer version of Fan-Tan (schema {revision}). "
            "It was left untouched. Upgrade the bot, or restore an older backup."
        )
    return revision == scripts.get_current_head()


async def migrate(url: URL) -> None:
    """Check that the database is sound and takes writes, and upgrade it in one transaction if it is behind.

    Safe to run in many processes.
    """
    database = Database(url, patience=30)
    try:
        await (_migrate_file(database, database.path) if database.path else _migrate_server(database))
    finally:
        await database.close()


async def stored_revision(database: Database) -> str | None:
    """The schema of a database that can be read, or None if it has no tables yet. Changes nothing."""
    try:
        async with database.read() as connection:
            revision = await connection.run_sync(lambda sync: MigrationContext.configure(sync).get_current_revision())
    except StorageUnavailable as error:
        if database.path:
            raise
        raise privileges.server_trouble(database.url, error) from error
    is_current(revision, database)
    return revision


async def _migrate_file(database: Database, path: Path) -> None:
    is_current(await asyncio.to_thread(inspect_file, path), database)
    if denied := denied_access(path):
        raise denied
    create_private(path)  # the file holds hidden cards and people's names
    set_foreign_log_aside(path)
    keep_doubtful_log(path)
    try:
        await _open_file(database)
        async with database.write() as connection:
            # An old SQLite notices tables that another process has just made only when it next reads one.
            await connection.scalar(text("SELECT count(*) FROM sqlite_master"))
            await connection.run_sync(_upgrade, database)
            # A test write: it changes nothing, but has to reach the disk.
            version = await connection.scalar(text("PRAGMA user_version"))
            await connection.exec_driver_sql(f"PRAGMA user_version = {version}")
    except StorageUnavailable as error:
        if isinstance(error.__cause__, OSError):  # the backup failed, and its error names the file and the remedy
            raise
        raise file_trouble(path, driver_error(error.__cause__ or error)) from error
    _keep_copies(path)


async def _open_file(database: Database) -> None:
    """Open the file, retrying while it is locked: SQLite does not wait if two processes switch a new file to WAL."""
    deadline = time.monotonic() + 5
    while True:
        try:
            async with database.read():
                return
        except StorageUnavailable as error:
            if "locked" not in str(error) or time.monotonic() > deadline:
                raise
        await asyncio.sleep(random.uniform(0, 0.1))


async def _migrate_server(database: Database) -> None:
    try:
        async with database.write() as connection:
            await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})")
            await privileges.find_a_schema(connection)
            await connection.run_sync(_upgrade, database)
            await privileges.require_writes(connection, str(database))
    except StorageUnavailable as error:
        raise privileges.server_trouble(database.url, error) from error


def _upgrade(connection: Connection, database: Database) -> None:
    # Read again under the lock: another process may have just done the work.
    revision = MigrationContext.configure(connection).get_current_revision()
    if is_current(revision, database):
        return
    if revision and database.path:
        _copy_before_upgrade(database.path, revision)
    command.upgrade(alembic_config(connection), "head")


def _copy_before_upgrade(path: Path, revision: str) -> None:
    copy = path.with_name(f"{path.name}.schema-{revision}-{_UPGRADING}")
    try:
        remove_unfinished(path.parent, f"{glob.escape(path.name)}.schema-*")
        copy.unlink(missing_ok=True)
        require_room_to_copy(path)
        back_up(path, copy)
    except OSError as error:
        raise OSError(f"it is copied before an upgrade, and {error}") from error


def _keep_copies(path: Path) -> None:
    for copy in path.parent.glob(f"{glob.escape(path.name)}.schema-*-{_UPGRADING}"):
        with suppress(OSError):  # another process has just renamed it
            kept = copy.rename(copy.with_name(copy.name.removesuffix(_UPGRADING) + time.strftime("%Y%m%d-%H%M%S")))
            log.info("Upgraded the database. A copy from before that is kept for a month, in %s", kept)


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    return config
