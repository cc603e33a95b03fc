"""How each new SQLite connection is set up."""

import sqlite3
from typing import Any


def configure(connection: Any, _record: Any) -> None:
    cursor = connection.cursor()
    # FULL keeps a committed move through a power cut. secure_delete overwrites erased names.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
    _skip_needless_trips(connection.driver_connection)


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
