"""Keeping track of which public messages show which games, so that a restart can carry on."""

from collections.abc import Mapping, Sequence

from bot.tables.table import Position
from db import games
from db.engine import Database
from db.games import Shards


class Boards:
    def __init__(self, database: Database, shards: Shards) -> None:
        self._database = database
        self._shards = shards

    async def set_messages(
        self, game_id: int, board_id: int | None, ping_id: int | None, pinged: Position | None
    ) -> None:
        values = {"board_id": board_id, "ping_id": ping_id, "pinged": pinged and f"{pinged.round} {pinged.moves}"}
        await self._database.submit(lambda connection: games.set_messages(connection, game_id, values))

    async def mark_shown(self, versions: Mapping[int, int]) -> None:
        """Record that these versions, by game, have reached Discord."""
        async with self._database.write() as connection:
            await games.mark_shown(connection, versions)

    async def left_behind(self) -> Sequence[int]:
        """This process's games whose latest version may not have been shown."""
        async with self._database.read() as connection:
            return await games.stale(connection, self._shards)
