"""A released name, which the bot itself no longer uses."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Update

from db.engine import Connection


async def rows_changed(connection: Connection, statement: Update, values: Mapping[str, Any]) -> int:
    return (await connection.execute(statement, values)).rowcount
