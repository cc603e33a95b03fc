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
        """Store a game's message ids. `unfinished` marks the game for a check after a restart, even if up to date."""
        values: dict[str, object] = {"board_id": board_id, "ping_id": ping_id, "delivery": delivery}
        values["pinged"] = pinged and f"{pinged.round} {pinged.moves}"
        if unfinished:
            values["stale"] = True
        await self._database.submit(lambda connection: games.set_messages(connection, game_id, values))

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
