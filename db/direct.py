"""The one statement that every move makes, sent straight to SQLite's driver.

Running it through SQLAlchemy costs more than SQLite takes to commit it. SQLAlchemy still writes the SQL.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Update
from sqlalchemy.dialects import sqlite

from db.engine import Connection


async def rows_changed(connection: Connection, statement: Update, values: Mapping[str, Any]) -> int:
    """Run an UPDATE whose `values` are all of types that the driver takes as they are."""
    if connection.dialect.name != "sqlite" or connection.sync_connection is None:
        return (await connection.execute(statement, values)).rowcount
    sql, order = _compiled(statement, tuple(values))
    driver: Any = connection.sync_connection.connection.driver_connection
    return int((await driver.execute(sql, [values[name] for name in order])).rowcount)


@lru_cache(maxsize=128)
def _compiled(statement: Update, names: tuple[str, ...]) -> tuple[str, Sequence[str]]:
    compiled = statement.compile(dialect=sqlite.dialect(), column_keys=list(names))
    return str(compiled), compiled.positiontup or ()
