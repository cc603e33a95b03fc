"""Moving everything from SQLite into an empty PostgreSQL database."""

from sqlalchemy import URL, func, select, text

from db.engine import Database
from db.files import UnusableDatabase
from db.migrate import migrate
from db.models import metadata


async def transfer(source_url: URL, target_url: URL) -> dict[str, int]:
    """Copy every row in one transaction, and return how many each table had. The source is not changed."""
    await migrate(source_url, thorough=True)
    await migrate(target_url)
    source, target, copied = Database(source_url, patience=30), Database(target_url, patience=60), {}
    try:
        # Holding the source's write lock gives one consistent moment.
        async with source.write() as reading, target.write() as writing:
            for table in metadata.sorted_tables:
                if await writing.scalar(select(func.count()).select_from(table)):
                    raise UnusableDatabase(f"{target} already holds Fan-Tan data. Give an empty database.")
            for table in metadata.sorted_tables:
                copied[table.name] = 0
                async for rows in (await reading.stream(select(table))).mappings().partitions(2000):
                    await writing.execute(table.insert(), [dict(row) for row in rows])
                    copied[table.name] += len(rows)
            # Ids of deleted games stay used, because old buttons still carry them.
            if last := await reading.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = 'games'")):
                await writing.execute(select(func.setval(func.pg_get_serial_sequence("games", "id"), last)))
    finally:
        await source.close()
        await target.close()
    return copied
