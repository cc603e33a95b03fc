"""Queries on the people who asked to hear of a server's open tables."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, delete, func, select, update

from db.community import marks
from db.models import table_alerts as alerts
from db.storage.engine import Connection, insert_if_new


async def add(connection: Connection, guild_id: int, user_id: int) -> None:
    await connection.execute(insert_if_new(connection, alerts), {"guild_id": guild_id, "user_id": user_id})
    await note_heeded(connection, guild_id, user_id)


async def remove(connection: Connection, guild_id: int, user_id: int) -> None:
    await connection.execute(delete(alerts).filter_by(guild_id=guild_id, user_id=user_id))


async def has(connection: Connection, guild_id: int, user_id: int, most_ignored: int) -> bool:
    query = select(alerts.c.user_id).filter_by(guild_id=guild_id, user_id=user_id)
    return await connection.scalar(query.where(alerts.c.ignored < most_ignored)) is not None


async def note_heeded(connection: Connection, guild_id: int, user_id: int) -> None:
    await connection.execute(update(alerts).filter_by(guild_id=guild_id, user_id=user_id).values(ignored=0))


def _is_due(guild_id: int, game_id: int, quiet_since: float) -> ColumnElement[bool]:
    """Whoever was claimed for this very game is due too, since its ping may not have been posted."""
    rested = func.coalesce(alerts.c.pinged_at, quiet_since) <= quiet_since
    return (alerts.c.guild_id == guild_id) & (rested | (alerts.c.last_game == game_id))


async def due(connection: Connection, guild_id: int, game_id: int, quiet_since: float) -> dict[int, int]:
    """Map each person who may be pinged, and is not barred, to how many pings they have ignored."""
    free = alerts.c.user_id.not_in(marks.marked(guild_id, [marks.BARRED]))
    rows = await connection.execute(select(alerts).where(_is_due(guild_id, game_id, quiet_since), free))
    return {row.user_id: row.ignored for row in rows}


async def claim(
    connection: Connection, guild_id: int, game_id: int, user_ids: Collection[int], quiet_since: float, now: float
) -> Sequence[int]:
    """Start the quiet time of those who are still due, and return them. Of two tables, only one gets a person."""
    theirs = update(alerts).where(_is_due(guild_id, game_id, quiet_since), alerts.c.user_id.in_(user_ids))
    await connection.execute(theirs.values(pinged_at=now, last_game=game_id))
    claimed = select(alerts.c.user_id).filter_by(guild_id=guild_id, last_game=game_id)
    return (await connection.scalars(claimed.where(alerts.c.user_id.in_(user_ids)))).all()


async def count_ping(connection: Connection, guild_id: int, user_ids: Collection[int]) -> None:
    theirs = update(alerts).where(alerts.c.guild_id == guild_id, alerts.c.user_id.in_(user_ids))
    await connection.execute(theirs.values(ignored=alerts.c.ignored + 1))
