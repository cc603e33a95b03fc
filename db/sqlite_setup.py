"""What only SQLite needs: how each connection is set up, and how its log is emptied."""

import sqlite3
from typing import Any, Final

from sqlalchemy.ext.asyncio import AsyncConnection

#: Milliseconds for which emptying the log waits for readers. Every write waits with it.
_FOR_READERS: Final = 300


def configure(connection: Any, _record: Any) -> None:
    cursor = connection.cursor()
    # FULL keeps a committed move through a power cut. secure_delete overwrites erased names.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
    _skip_needless_trips(connection.driver_connection)


async def empty_log(connection: AsyncConnection, patience: float) -> bool:
    """Returns False if a reader still needs what is in it. `patience` is the connection's usual wait, in seconds."""
    await connection.exec_driver_sql(f"PRAGMA busy_timeout = {_FOR_READERS}")
    try:
        return not (await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).scalar()
    finally:
        await connection.exec_driver_sql(f"PRAGMA busy_timeout = {int(1000 * patience)}")


def _skip_needless_trips(driver: Any) -> None:
    """Open and close cursors in place, since neither touches the disk.

    aiosqlite sends both to its thread, which triples the time that a write keeps the others waiting on a busy
    event loop. This leans on a private method, and does nothing if that is gone.
    """
    on_thread: Any = getattr(driver, "_execute", None)
    unfinished = 0

    async def execute(function: Any, *args: Any, **kwargs: Any) -> Any:
        nonlocal unfinished
        name, owner = getattr(function, "__name__", None), getattr(function, "__self__", None)
        if not unfinished and (name == "cursor" or (name == "close" and isinstance(owner, sqlite3.Cursor))):
            return function(*args, **kwargs)
        # After a cancellation the thread may still be at work, so the count stays up and all calls queue.
        unfinished += 1
        try:
            result = await on_thread(function, *args, **kwargs)
        except Exception:
            unfinished -= 1
            raise
        unfinished -= 1
        return result

    if on_thread:
        driver._execute = execute
