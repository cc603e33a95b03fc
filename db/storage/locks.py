"""Locks between the processes that share a database. A lock is freed when its holder ends, even by `kill -9`."""

import asyncio
import re
import sqlite3
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any, Final, Protocol

from sqlalchemy import URL, text

from db.errors import StorageUnavailable
from db.storage.engine import Connection, Database
from db.storage.faults import file_trouble
from db.storage.files import create_private
from db.storage.urls import sqlite_path

#: Seconds after which PostgreSQL frees the locks of a machine that vanished without closing its connection.
LEASE: Final = 50
#: How many lock numbers each group has.
_GROUP: Final = 1 << 16
# Part of every lock's key. This table's id keeps apart two bots that share a database under different schemas.
_OURS: Final = "CAST(CAST('alembic_version' AS regclass) AS oid)"


class Locks(Protocol):
    """A set of locks, each named by a group and a number. Any method but `release` may raise StorageUnavailable."""

    async def take(self, group: int, number: int) -> bool:
        """Try to take a lock, without waiting. Returns False if it is held elsewhere."""

    async def other_groups(self, group: int) -> set[int]:
        """The groups, other than `group`, in which a lock is held."""

    async def renew(self) -> None:
        """Call well within each LEASE. An error means that the locks are lost."""

    async def release(self) -> None:
        """Give up every lock."""


def locks_on(url: URL) -> Locks:
    """Locks on a database that has been migrated."""
    path = sqlite_path(url)
    return _FileLocks(path) if path else _AdvisoryLocks(url)


class _FileLocks:
    """Each lock is an empty SQLite file beside the database, since SQLite's file locking works on every platform.

    The files stay: removing one would let two processes lock different files of the same name.
    """

    def __init__(self, database: Path) -> None:
        self._database = database
        self._held: list[sqlite3.Connection] = []

    async def take(self, group: int, number: int) -> bool:
        if connection := self._lock(Path(f"{self._database}.lock-{group}-{number}")):
            self._held.append(connection)
        return connection is not None

    async def other_groups(self, group: int) -> set[int]:
        found = set()
        for path in self._database.parent.iterdir():
            named = re.fullmatch(rf"{re.escape(self._database.name)}\.lock-(\d+)-\d+", path.name)
            if named and (other := int(named[1])) != group:
                if connection := self._lock(path):
                    connection.close()
                else:
                    found.add(other)
        return found

    async def renew(self) -> None:
        """File locks need no renewal."""

    async def release(self) -> None:
        while self._held:
            self._held.pop().close()

    def _lock(self, path: Path) -> sqlite3.Connection | None:
        create_private(path)
        connection = None
        try:
            connection = sqlite3.connect(path, timeout=0, isolation_level=None)
            connection.execute("PRAGMA journal_mode=OFF")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if connection:
                connection.close()
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                return None
            raise file_trouble(path, error) from error
        return connection


class _AdvisoryLocks:
    """PostgreSQL locks, held by an open transaction: a pooler would share session locks with its other clients."""

    def __init__(self, url: URL) -> None:
        self._database = Database(url, patience=LEASE / 10)  # an idle transaction is ended after ten times this
        self._open = AsyncExitStack()
        self._connection: Connection | None = None

    async def take(self, group: int, number: int) -> bool:
        key = (group * _GROUP + number) % 2**31
        return (await self._ask(f"SELECT pg_try_advisory_xact_lock(CAST({_OURS} AS int), {key})")) == [True]

    async def other_groups(self, group: int) -> set[int]:
        keys = await self._ask(
            f"SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND classid = {_OURS} "
            "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        )
        return {key // _GROUP for key in keys} - {group}

    async def renew(self) -> None:
        await self._ask("SELECT 1")

    async def release(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            # A server that has gone silent must not hold up a shutdown.
            driver: Any = (await connection.get_raw_connection()).driver_connection
            hang_up = asyncio.get_running_loop().call_later(1, driver.terminate)
            with suppress(StorageUnavailable):
                await self._open.aclose()
            hang_up.cancel()
        await self._database.close()

    async def _ask(self, query: str) -> list[int]:
        self._connection = self._connection or await self._open.enter_async_context(self._database.write())
        try:
            return list(await self._connection.scalars(text(query)))
        except BaseException as error:
            self._connection = None
            await self._open.__aexit__(type(error), error, error.__traceback__)  # converts it to a `db.errors` type
            raise
