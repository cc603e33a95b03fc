"""Queries on the public messages that show games: their channels, ids and languages."""

from sqlalchemy import false, select

from db.models import games
from db.shards import Shards, owned
from db.storage.engine import Connection, Row
from db.tables.games import spoken

#: The game has a board that the bot can edit by id, which it cannot in a reply-only chat.
_BY_ID = (games.c.board_id.is_not(None), games.c.tokens_only == false())


async def channels(connection: Connection, shards: Shards) -> dict[int, int]:
    """Map game id to channel id, for these shards' open games with a board, except in reply-only chats."""
    wanted = (games.c.ending.is_(None), *_BY_ID, owned(shards))
    rows = await connection.execute(select(games.c.id, games.c.channel_id).where(*wanted))
    return {row.id: row.channel_id for row in rows}


async def where(connection: Connection, game_id: int) -> tuple[int, int] | None:
    query = select(games.c.channel_id, games.c.board_id).where(games.c.id == game_id, games.c.paused, *_BY_ID)
    row = (await connection.execute(query)).first()
    return (row.channel_id, row.board_id) if row else None


async def messages(connection: Connection, game_id: int) -> Row | None:
    query = select(*games.c["board_id", "ping_id", "pinged", "delivery"]).where(games.c.id == game_id)
    return (await connection.execute(query)).first()


async def language(connection: Connection, game_id: int) -> str | None:
    return await connection.scalar(select(spoken(games)).where(games.c.id == game_id))
