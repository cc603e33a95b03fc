"""Where the boards of games are."""

from sqlalchemy import false, select

from db.models import games
from db.shards import Shards, owned
from db.storage.engine import Connection
from db.tables.games import spoken

#: There is a board, and the bot's own token may be used on it.
_BY_ID = (games.c.board_id.is_not(None), games.c.tokens_only == false())


async def channels(connection: Connection, shards: Shards) -> dict[int, int]:
    """The channel of each open game with a board, but not those played on tokens alone."""
    wanted = (games.c.ending.is_(None), *_BY_ID, owned(shards))
    rows = await connection.execute(select(games.c.id, games.c.channel_id).where(*wanted))
    return {row.id: row.channel_id for row in rows}


async def where(connection: Connection, game_id: int) -> tuple[int, int] | None:
    query = select(games.c.channel_id, games.c.board_id).where(games.c.id == game_id, *_BY_ID)
    row = (await connection.execute(query)).first()
    return (row.channel_id, row.board_id) if row else None


async def language(connection: Connection, game_id: int) -> str | None:
    return await connection.scalar(select(spoken(games)).where(games.c.id == game_id))
