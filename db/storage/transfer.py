"""Moving everything from SQLite into an empty PostgreSQL database."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final

from sqlalchemy import URL, BigInteger, cast, func, select, text

from db.errors import StorageUnavailable, UnusableDatabase
from db.models import metadata
from db.storage.engine import Database
from db.storage.faults import PERMISSION_DENIED, driver_error
from db.storage.files import back_up
from db.storage.migrate import migrate

_LAST_ID: Final = text("SELECT seq FROM sqlite_sequence WHERE name = :name")


async def transfer(source_url: URL, target_url: URL) -> dict[str, int]:
    """Copy every row in one transaction, and return how many each table had. The source is not changed."""
    # Work from a backup: it is a consistent snapshot, and can be upgraded without changing the original.
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy.db")
        await asyncio.to_thread(back_up, Path(source_url.database or ""), copy)
        return await _copy_rows(source_url.set(database=str(copy)), target_url)


async def _copy_rows(source_url: URL, target_url: URL) -> dict[str, int]:
    await migrate(source_url, thorough=True)
    await migrate(target_url)
    source, target, copied = Database(source_url, patience=30), Database(target_url, patience=60), {}
    try:
        async with source.read() as reading, target.write() as writing:
            for table in metadata.sorted_tables:
                if await writing.scalar(select(func.count()).select_from(table)):
                    raise UnusableDatabase(f"{target} already holds Fan-Tan data. Give an empty database.")
            for table in metadata.sorted_tables:
                copied[table.name] = 0
                async for rows in (await reading.stream(select(table))).mappings().partitions(2000):
                    await writing.execute(table.insert(), [dict(row) for row in rows])
                    copied[table.name] += len(rows)
                if (key := table.autoincrement_column) is not None:
                    # Ids of deleted rows stay used, because old buttons still carry them.
                    used = await reading.scalar(_LAST_ID, {"name": table.name})
                    if last := used or await reading.scalar(select(func.max(key))):
                        sequence = func.pg_get_serial_sequence(table.name, key.name)
                        await writing.execute(select(func.setval(sequence, cast(last, BigInteger))))
    except StorageUnavailable as error:
        if getattr(driver_error(error.__cause__ or error), "sqlstate", None) != PERMISSION_DENIED:
            raise
        remedy = "Nothing was copied. Run the transfer with the owner's DATABASE_URL."
        raise UnusableDatabase(f"{target} does not let its role set the next ids ({error}). {remedy}") from error
    finally:
        await source.close()
        await target.close()
    return copied
