"""Connections and transactions, with waits short enough to answer a click when storage fails."""

import asyncio
import itertools
import logging
import math
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from contextvars import Context
from functools import cache
from pathlib import Path
from typing import Any, Concatenate, Final, NamedTuple, NoReturn, ParamSpec, TypeVar
from urllib.parse import parse_qsl

import sqlalchemy
from sqlalchemy import URL, Table, event, exc, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from db.errors import Duplicate, FileReplaced, StorageUnavailable, WritesQueued
from db.storage import postgres_setup, sqlite_setup, write_log
from db.storage.faults import driver_error, is_duplicate, is_outage
from db.storage.postgres_parameters import TLS_PARAMETERS
from db.storage.urls import describe, sqlite_path

log = logging.getLogger(__name__)

#: Seconds for each of the two waits that a write can meet: in this process's queue, and for the database.
PATIENCE: Final = 1.0
#: Multiplies a wait when the database is healthy and it is this machine that is slow.
_WHEN_BUSY: Final = 10
#: Seconds from a write until SQLite's log is emptied into the file, and between tries at that.
_EMPTY_LOG_AFTER: Final = 1.5
_TRIES_BEFORE_A_WARNING: Final = 200

_T = TypeVar("_T")
_P = ParamSpec("_P")
Connection = AsyncConnection
_Query = Callable[Concatenate[Connection, _P], Awaitable[_T]]
Row = sqlalchemy.Row[*tuple[Any, ...]]


class Update(NamedTuple):
    """An UPDATE that was built once, and its values. Every move is one."""

    statement: sqlalchemy.Update
    values: Mapping[str, Any]

    async def run(self, connection: Connection) -> int:
        """Returns how many rows matched. This makes one trip to aiosqlite's thread, and `execute` makes three."""
        if connection.dialect.name != "sqlite":
            return (await connection.execute(*self)).rowcount
        return await _through_driver(connection, _as_text(self.statement, *self.values), self.values)


class Database:
    def __init__(self, url: URL, *, patience: float = PATIENCE, read_only: bool = False) -> None:
        self.url = url
        self.path = sqlite_path(url)
        self._patience = patience
        self._submitted: list[tuple[Update, asyncio.Future[int]]] = []
        self._committer: asyncio.Task[None] | None = None
        self._log = write_log.WriteLog(self.path, patience) if self.path and not read_only else None
        self._emptier: asyncio.Task[None] | None = None
        self._held_still = False
        self._last_written = -math.inf
        self._kept: Connection | None = None
        self._closed = False
        self._abandoned: set[asyncio.Task[None]] = set()
        # SQLite has one writer. Queueing here is fair, where its own busy handler sleeps and retries.
        self._writer = asyncio.Semaphore(1 if self.path else 8)
        arguments = {"timeout": patience} if self.path else postgres_setup.connection_arguments(url, patience)
        # Transactions are begun by hand: the drivers would add round trips to every read.
        self.engine = create_async_engine(
            _for_reading(url, self.path) if self.path and read_only else url.difference_update_query(TLS_PARAMETERS),
            isolation_level="AUTOCOMMIT",
            skip_autocommit_rollback=True,
            connect_args=arguments,
            pool_size=5 if self.path else 10,
            max_overflow=0,
            # SQLite's write lock blocks no reader, so only a busy machine can use up these connections.
            pool_timeout=_WHEN_BUSY * patience if self.path else patience,
            pool_pre_ping=not self.path,
            hide_parameters=True,  # parameters can hold hidden cards
        )
        if self._log:
            event.listen(self.engine.sync_engine, "connect", sqlite_setup.configure)
        elif not self.path:
            event.listen(self.engine.sync_engine, "close", postgres_setup.hang_up)

    def __str__(self) -> str:
        return describe(self.url)

    async def _connect(self) -> Connection:
        if self.path:
            return await self.engine.connect()
        # The pool needs several time-outs to notice a silent server. Give up early; it can finish in the background.
        attempt = asyncio.ensure_future(self.engine.connect())
        try:
            async with asyncio.timeout(1.2 * self._patience):
                return await asyncio.shield(attempt)
        except (TimeoutError, asyncio.CancelledError):
            self._abandoned.add(cleanup := asyncio.create_task(_release(attempt)))
            cleanup.add_done_callback(self._abandoned.discard)
            raise

    @asynccontextmanager
    async def read(self) -> AsyncIterator[Connection]:
        """A connection with no transaction: each statement commits by itself."""
        with _sorted_errors():
            connection = await self._connect()
            try:
                yield connection
            finally:
                await asyncio.shield(connection.close())

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Connection]:
        """A transaction, committed when the block ends."""
        async with self._turn_to_write() as connection, self._transaction(connection):
            yield connection

    async def fetch(self, query: _Query[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        """Run one reading query, passing it a connection and then these arguments."""
        async with self.read() as connection:
            return await query(connection, *args, **kwargs)

    async def commit(self, query: _Query[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
        """Run one writing query in a transaction of its own."""
        async with self.write() as connection:
            return await query(connection, *args, **kwargs)

    async def submit(self, update: Update) -> int:
        """Run and commit an update.

        On SQLite, updates that arrive while another is being flushed to disk share the next flush, so a slow
        disk costs latency but not throughput.
        """
        if not self.path:
            return await self.commit(update.run)
        done: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._submitted.append((update, done))
        if self._committer is None or self._committer.done():
            self._committer = asyncio.create_task(self._commit_submitted())
        return await done

    async def _commit_submitted(self) -> None:
        while self._submitted:
            batch = self._submitted  # this list keeps growing until it is our turn to write
            try:
                async with self._turn_to_write() as connection:
                    self._submitted = []
                    outcomes = await self._run_together(connection, [update for update, _ in batch])
            except Exception as error:
                self._submitted = [] if self._submitted is batch else self._submitted
                for _, done in batch:
                    if not done.cancelled():
                        done.set_exception(error)
            else:
                for (_, done), outcome in zip(batch, outcomes, strict=True):
                    if not done.cancelled():
                        done.set_result(outcome)

    async def _run_together(self, connection: Connection, updates: Sequence[Update]) -> Sequence[int]:
        if len(updates) == 1:
            return [await updates[0].run(connection)]
        # One at a time: a full disk rolls the transaction back, and any statement queued behind would commit alone.
        async with self._transaction(connection):
            return [await update.run(connection) for update in updates]

    @asynccontextmanager
    async def _turn_to_write(self) -> AsyncIterator[Connection]:
        await (self._queue_to_write() if self._writer.locked() else self._writer.acquire())
        try:
            async with self._sqlite_writer() if self.path else self.read() as connection:
                await self._before_writing()
                yield connection
            self._last_written = asyncio.get_running_loop().time()
        finally:
            self._writer.release()

    async def _before_writing(self) -> None:
        if self._log is None:
            return
        if self._log.is_empty():
            await asyncio.to_thread(self._log.begin)
        if self._emptier is None and not self._closed:
            # In a context of its own, since it is no part of the request that happens to write first.
            self._emptier = Context().run(asyncio.create_task, self._empty_log_soon())

    @asynccontextmanager
    async def _sqlite_writer(self) -> AsyncIterator[Connection]:
        """Reuse one connection for writes until it fails, since a write empties every other connection's cache."""
        with _sorted_errors():
            connection, self._kept = self._kept or await self._connect(), None
            try:
                yield connection
            except BaseException:
                await asyncio.shield(connection.close())
                raise
            if self._closed:
                await connection.close()
            else:
                self._kept = connection

    async def _queue_to_write(self) -> None:
        """Wait for a turn while the writes ahead are succeeding. If they stall, raise WritesQueued in time to reply."""
        loop = asyncio.get_running_loop()
        latest = loop.time() + _WHEN_BUSY * self._patience
        watch: asyncio.TimerHandle

        def look_ahead() -> None:
            nonlocal watch
            if (until := min(self._last_written + self._patience, latest)) > loop.time():
                watch = loop.call_at(until, look_ahead)
            else:
                limit.reschedule(loop.time())

        watch = loop.call_later(self._patience, look_ahead)
        try:
            async with asyncio.timeout(None) as limit:
                await self._writer.acquire()
        except TimeoutError:
            raise WritesQueued("too many writes are waiting") from None
        finally:
            watch.cancel()

    @asynccontextmanager
    async def _transaction(self, connection: Connection) -> AsyncIterator[None]:
        if self.path:
            await _through_driver(connection, "BEGIN IMMEDIATE", {})
        else:
            await postgres_setup.begin(connection, self._patience)
        try:
            yield
            await (_through_driver(connection, "COMMIT", {}) if self.path else connection.exec_driver_sql("COMMIT"))
        except BaseException:
            await _roll_back(connection)
            raise

    async def ping(self) -> None:
        try:
            async with self.read() as connection:
                await connection.execute(text("SELECT version_num FROM alembic_version"))
        except exc.DBAPIError as error:  # the statement is valid, so the tables must have been dropped
            raise StorageUnavailable(str(error.orig)) from error

    async def flush_log(self) -> bool:
        """Empty SQLite's log now, since it keeps deleted rows. If that is blocked, it is done as soon as it can be."""
        return await self._try_to_empty_log() is None

    async def _try_to_empty_log(self) -> str | None:
        """Returns what stood in the way, if anything did."""
        try:
            with _sorted_errors():
                async with self._writer:
                    emptied = self._log is None or (not self._held_still and await _to_the_end(self._log.empty))
        except StorageUnavailable as error:
            return str(error)
        return None if emptied else "another program is reading it"

    async def _empty_log_soon(self) -> None:
        """Make the file the whole database again, since a host may copy it alone at any time."""
        try:
            for tries in itertools.count(1):
                await asyncio.sleep(_EMPTY_LOG_AFTER)
                if (cause := await self._try_to_empty_log()) is None:
                    return
                if tries % _TRIES_BEFORE_A_WARNING == 0 and not self._held_still:
                    log.warning("The newest changes are only in %s-wal, which cannot be emptied: %s", self.path, cause)
        finally:
            self._emptier = None

    @asynccontextmanager
    async def file_held_still(self) -> AsyncIterator[None]:
        """Leave the SQLite file as it is for a long read, during which only a part of the log could be moved to it."""
        await self.flush_log()
        self._held_still = True
        try:
            yield
        finally:
            self._held_still = False

    async def watch_file(self) -> NoReturn:
        """Raise FileReplaced once a SQLite file is moved, deleted or replaced."""
        while True:
            if self._log:
                with suppress(OSError, sqlite3.Error):  # a disk error does not show that the file is gone
                    await asyncio.to_thread(self._log.require_same_file)
            await asyncio.sleep(_EMPTY_LOG_AFTER)

    async def close(self) -> None:
        self._closed = True
        if emptier := self._emptier:
            emptier.cancel()
            await asyncio.wait([emptier])
            await self.flush_log()
        kept, self._kept = self._kept, None
        with self._log.while_closing() if self._log else nullcontext():
            if kept:
                await kept.close()
            await self.engine.dispose()


def _for_reading(url: URL, path: Path) -> URL:
    parameters = dict(parse_qsl(write_log.reading_parameters(path)))
    return url.set(database=path.as_uri(), query={"uri": "true", **parameters})


async def _to_the_end(blocking: Callable[[], _T]) -> _T:
    """Run a function in a thread. If this is cancelled, it still waits for the thread, which cannot be."""
    running = asyncio.ensure_future(asyncio.to_thread(blocking))
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        await asyncio.gather(running, return_exceptions=True)
        raise


@contextmanager
def _sorted_errors() -> Iterator[None]:
    try:
        yield
    except FileReplaced as error:
        raise StorageUnavailable(str(error)) from error
    except Exception as error:
        if is_duplicate(error):
            raise Duplicate(str(driver_error(error))) from error
        if is_outage(error):
            raise StorageUnavailable(str(driver_error(error)) or "it did not answer in time") from error
        raise


async def _release(attempt: Awaitable[Connection]) -> None:
    with suppress(Exception):
        await (await attempt).close()


async def _roll_back(connection: Connection) -> None:
    """Leave no open transaction on a connection that returns to the pool."""
    if not connection.invalidated:
        try:
            await connection.exec_driver_sql("ROLLBACK")
        except Exception:
            await connection.invalidate()


async def _through_driver(connection: Connection, sql: str, values: Mapping[str, Any]) -> int:
    driver: Any = (await connection.get_raw_connection()).driver_connection
    return int((await driver.execute(sql, values)).rowcount)


@cache
def _as_text(statement: sqlalchemy.Update, *names: str) -> str:
    return str(statement.compile(dialect=sqlite.dialect(paramstyle="named"), column_keys=list(names)))


async def put_row(connection: Connection, table: Table, **row: Any) -> None:
    """Insert a row, or update the one that has its primary key."""
    insert = sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)
    others = {name: value for name, value in row.items() if name not in table.primary_key.columns}
    await connection.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=others), row)


def insert_if_new(connection: Connection, table: Table) -> sqlalchemy.Insert:
    """An INSERT that leaves alone any row with the same key."""
    if connection.dialect.name == "sqlite":
        return _insert_or_ignore(table)
    return postgresql.insert(table).on_conflict_do_nothing()


@cache
def _insert_or_ignore(table: Table) -> sqlalchemy.Insert:
    return table.insert().prefix_with("OR IGNORE")
