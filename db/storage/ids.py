"""Ids that never come round again. Buttons on old messages carry them, and outlive any database.

An id is the number of hundredths of a second since 2026, or one more than the last id if that is greater. So a
restored or a new database needs no memory of the ids that were given out before it.
"""

import time
from collections.abc import Mapping
from functools import cache
from typing import Any, Final

from sqlalchemy import BigInteger, Insert, Table, bindparam, column, func, select, sql
from sqlalchemy.dialects import postgresql

from db.storage.engine import Connection

_START_OF_2026: Final = 1_767_225_600
_LAST_IDS: Final = sql.table("sqlite_sequence", column("name"), column("seq"))


def lowest_new_id() -> int:
    return int(100 * (time.time() - _START_OF_2026))


async def insert_with_new_id(connection: Connection, table: Table, values: Mapping[str, Any]) -> int:
    statement, row = _insert(table, connection.dialect.name), {**values, "lowest": lowest_new_id()}
    if connection.dialect.name == "sqlite":  # not RETURNING, which SQLite lacks before 3.35
        return (await connection.execute(statement, row)).lastrowid
    while (new_id := await connection.scalar(statement, row)) is None:
        pass  # another transaction took the same id, and the next try sees its row
    return int(new_id)


@cache
def _insert(table: Table, dialect: str) -> Insert:
    lowest = bindparam("lowest", type_=BigInteger)
    if dialect == "sqlite":
        last = select(_LAST_IDS.c.seq).where(_LAST_IDS.c.name == table.name).scalar_subquery()
        return table.insert().inline().values(id=func.max(lowest, func.coalesce(last, 0) + 1))
    last = select(func.max(table.c.id)).scalar_subquery()
    statement = postgresql.insert(table).values(id=func.greatest(lowest, func.coalesce(last, 0) + 1))
    return statement.on_conflict_do_nothing(index_elements=["id"]).returning(table.c.id)
