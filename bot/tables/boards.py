"""Keeping track of which public messages show which games, so that a restart can carry on."""

from collections.abc import Mapping, Sequence

from bot.tables.table import Position
from db.shards import Shards
from db.storage.engine import Database
from db.tables import boards, games


class Boards:
    def __init__(self, database: Database, shards: Shards) -> None:
        self._database = database
        self._shards = shards

    async def set_messages(
        self,
        game_id: int,
        board_id: int | None,
        ping_id: int | None,
        pinged: Position | None,
        delivery: str | None = None,
        *,
        unfinished: bool = False,
    ) -> None:
        """`unfinished` has the game looked at after a restart, even if its board is up to date."""
        values: dict[str, object] = {"board_id": board_id, "ping_id": ping_id, "delivery": delivery}
        values["pinged"] = pinged and f"{pinged.round} {pinged.moves}"
        if unfinished:
            values["stale"] = True
        await self._database.submit(lambda connection: games.set_messages(connection, game_id, values))

    async def mark_shown(self, versions: Mapping[int, int]) -> None:
        """Record that these versions, by game, have reached Discord."""
        await self._database.commit(games.mark_shown, versions)

    async def channels(self) -> dict[int, int]:
        """By game, the channels where this process has a live board and can see the chat."""
        return await self._database.fetch(boards.channels, self._shards)

    async def where(self, game_id: int) -> tuple[int, int] | None:
        """A board's channel and message, if it can be edited by id. The game itself is not read."""
        return await self._database.fetch(boards.where, game_id)

    async def language(self, game_id: int) -> str | None:
        return await self._database.fetch(boards.language, game_id)

    async def left_behind(self) -> Sequence[int]:
        """This process's games whose latest version may not have been shown."""
        return await self._database.fetch(games.stale, self._shards)
