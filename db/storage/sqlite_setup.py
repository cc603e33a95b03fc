"""What only SQLite needs: how each connection is set up, and how its log is emptied."""

from typing import Any, Final

from sqlalchemy.ext.asyncio import AsyncConnection

#: Milliseconds for which emptying the log waits for readers. Writes are blocked for that time too.
_FOR_READERS: Final = 300


def configure(connection: Any, _record: Any) -> None:
    cursor = connection.cursor()
    # FULL keeps a committed move through a power cut. secure_delete overwrites erased names.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


async def empty_log(connection: AsyncConnection, patience: float) -> bool:
    """Empty the write-ahead log, or return False if a reader needs it. `patience` is the usual wait, in seconds."""
    await connection.exec_driver_sql(f"PRAGMA busy_timeout = {_FOR_READERS}")
    try:
        return not (await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")).scalar()
    finally:
        await connection.exec_driver_sql(f"PRAGMA busy_timeout = {int(1000 * patience)}")
