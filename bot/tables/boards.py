"""Keeping track of which public messages show which games, so that a restart can carry on."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cachetools import LRUCache

from bot.tables.table import Table
from db.shards import Shards
from db.storage.engine import Database
from db.tables import boards, games


class Messages(NamedTuple):
    """A game's public messages. They are no part of its state, and have no version."""

    board_id: int | None = None
    ping_id: int | None = None
    #: The turn that the ping is for, as "round moves".
    pinged: str | None = None
    #: Further notes, as JSON.
    delivery: str | None = None


class Boards:
    def __init__(self, database: Database, shards: Shards) -> None:
        self._database = database
        self._shards = shards
        self._of_deleted = LRUCache[int, Messages](1000)

    async def messages(self, game_id: int) -> Messages:
        row = await self._database.fetch(boards.messages, game_id)
        return Messages(*row) if row else self._of_deleted.get(game_id, Messages())

    async def remember(self, game_ids: Iterable[int]) -> None:
        """Call this before deleting games whose boards are still to be drawn for the last time."""
        self._of_deleted.update({game_id: await self.messages(game_id) for game_id in game_ids})

    async def of_lobbies(self, tables: Sequence[Table]) -> dict[int, int | None]:
        """Each lobby's message id, by its game's id."""
        return {table.id: (await self.messages(table.id)).board_id for table in tables if table.in_lobby}

    async def set_messages(self, game_id: int, **values: object) -> None:
        """Store fields of `Messages`. With `stale=True`, the game is also checked at the next start."""
        await self._database.submit(games.set_messages(game_id, values))

    async def mark_shown(self, versions: Mapping[int, int]) -> None:
        """Record that boards are up to date. `versions` maps each game id to the version that reached Discord."""
        await self._database.commit(games.mark_shown, versions)

    async def channels(self) -> dict[int, int]:
        """Map game id to channel id, for this process's open games with a board, except in reply-only chats."""
        return await self._database.fetch(boards.channels, self._shards)

    async def where(self, game_id: int) -> tuple[int, int] | None:
        """An open game's (channel id, board id), or None if that cannot be edited by id. Does not load the game."""
        return await self._database.fetch(boards.where, game_id)

    async def language(self, game_id: int) -> str | None:
        return await self._database.fetch(boards.language, game_id)

    async def left_behind(self) -> Sequence[int]:
        """The ids of this process's games whose board may not show the latest version."""
        return await self._database.fetch(games.stale, self._shards)
