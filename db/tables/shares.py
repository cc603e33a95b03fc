"""Queries on what has been posted with Share."""

from sqlalchemy import delete

from db.models import shares
from db.storage.engine import Connection, insert_if_new


async def claim(connection: Connection, game_id: int, channel_id: int, part: str) -> bool:
    """Record a post. Of several callers that race, only the one that should make it gets True."""
    values = {"game_id": game_id, "channel_id": channel_id, "part": part}
    return (await connection.execute(insert_if_new(connection, shares).values(values))).rowcount == 1


async def release(connection: Connection, game_id: int, channel_id: int, part: str) -> None:
    await connection.execute(delete(shares).filter_by(game_id=game_id, channel_id=channel_id, part=part))
