"""Queries on the schedules of tournaments that repeat."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Select, delete, func, select, update

from db.models import schedules, servers
from db.storage.engine import Connection, Row
from db.storage.ids import insert_with_new_id


def _with_zone() -> Select[Any]:
    zone = select(servers.c.timezone).where(servers.c.guild_id == schedules.c.guild_id).scalar_subquery()
    return select(schedules, func.coalesce(zone, "UTC").label("zone"))


async def load(connection: Connection, schedule_id: int, *, lock: bool = False) -> Row | None:
    query = _with_zone().where(schedules.c.id == schedule_id)
    return (await connection.execute(query.with_for_update() if lock else query)).first()


async def in_place(connection: Connection, place: str, place_id: int) -> Sequence[Row]:
    return (await connection.execute(_with_zone().where(schedules.c[place] == place_id).order_by(schedules.c.id))).all()


async def insert(connection: Connection, values: Mapping[str, Any]) -> int:
    return await insert_with_new_id(connection, schedules, values)


async def change(connection: Connection, schedule_id: int, values: Mapping[str, Any]) -> None:
    await connection.execute(update(schedules).where(schedules.c.id == schedule_id).values(**values))


async def remove(connection: Connection, column: str, value: int) -> None:
    await connection.execute(delete(schedules).where(schedules.c[column] == value))
