"""Queries on people's names and preferences, and the lock that is taken to write about a person."""

from collections.abc import Iterable

from sqlalchemy import exists, func, select, update

from db.models import guests, players, preferences
from db.storage.engine import Connection, insert_if_new, put_row


async def lock(connection: Connection, user_id: int) -> None:
    """Lock a person until the transaction ends, so that a write about them cannot overlap with their erasure.

    To avoid deadlocks, lock nothing before this but the server's row. SQLite has one writer, so it needs no lock.
    """
    if connection.dialect.name != "sqlite":
        await connection.execute(select(func.pg_advisory_xact_lock(user_id)))


async def lock_all(connection: Connection, user_ids: Iterable[int]) -> None:
    for user_id in sorted(set(user_ids)):
        await lock(connection, user_id)


async def is_known(connection: Connection, user_id: int) -> bool:
    """Whether a person has a stored name or is on a guest list anywhere. False once they have been erased."""
    played, invited = (exists().where(table.c.user_id == user_id) for table in (players, guests))
    return bool(await connection.scalar(select(played | invited)))


async def name_of(connection: Connection, guild_id: int, user_id: int) -> str | None:
    query = select(players.c.name).filter_by(user_id=user_id, guild_id=guild_id)
    return (await connection.execute(query)).scalar()


async def add_name(connection: Connection, guild_id: int, user_id: int, name: str) -> None:
    await connection.execute(
        insert_if_new(connection, players), {"guild_id": guild_id, "user_id": user_id, "name": name}
    )


async def rename(connection: Connection, guild_id: int, user_id: int, name: str) -> None:
    await connection.execute(update(players).filter_by(user_id=user_id, guild_id=guild_id).values(name=name))


async def preferences_of(connection: Connection, user_id: int) -> str | None:
    return (await connection.execute(select(preferences.c.choices).filter_by(user_id=user_id))).scalar()


async def set_preferences(connection: Connection, user_id: int, choices: str) -> None:
    await put_row(connection, preferences, user_id=user_id, choices=choices)
