"""Posting something about a finished game, once in a channel."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.errors import Refused
from db.storage.engine import Database
from db.tables import shares


class Sharing:
    def __init__(self, database: Database) -> None:
        self._database = database

    @asynccontextmanager
    async def once(self, game_id: int, channel_id: int, part: str) -> AsyncIterator[None]:
        """Wrap the posting of a `part` of a game. Raises Refused if it has been posted in this channel."""
        if not await self._database.commit(shares.claim, game_id, channel_id, part):
            raise Refused("shared_already")
        try:
            yield
        except Exception:
            await self._database.commit(shares.release, game_id, channel_id, part)
            raise
