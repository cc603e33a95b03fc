"""Moving everything from SQLite into an empty PostgreSQL database."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import URL, func, select

from db.errors import UnusableDatabase
from db.models import metadata
from db.storage.engine import Database
from db.storage.files import back_up
from db.storage.migrate import migrate


async def transfer(source_url: URL, target_url: URL) -> dict[str, int]:
    """Copy every row in one transaction, and return how many each table had. The source is not changed."""
    # Work from a backup: it is a consistent snapshot, and can be upgraded without changing the original.
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy.db")
        await asyncio.to_thread(back_up, Path(source_url.database or ""), copy)
        return await _copy_rows(source_url.set(database=str(copy)), target_url)


async def _copy_rows(source_url: URL, target_url: URL) -> dict[str, int]:
    await migrate(source_url)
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
    finally:
        await source.close()
        await target.close()
    return copied
