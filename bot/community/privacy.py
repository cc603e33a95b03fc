"""Giving a person a copy of their data, and erasing it."""

import asyncio
from contextlib import suppress
from typing import Final, NamedTuple

from bot import limits
from bot.achievements.service import Achievements
from bot.community import download
from bot.community.profiles import Profiles
from bot.errors import Refused
from bot.events import ServerChanged
from bot.tables import leaving, lobby
from bot.tables.boards import Boards
from bot.tables.events import TableChanged
from bot.tables.occasions import PERSONAL_KINDS
from bot.tables.service import TableService
from bot.tables.table import DIRECT_MESSAGES, Caller, Table
from db.community import people, privacy
from db.tables import games

_ATTEMPTS: Final = 5


class Erasure(NamedTuple):
    #: Whether there was anything to erase.
    found: bool
    #: Each bar or hiding for which the person's id is kept, as (server id, mark).
    kept: list[tuple[int, str]]


class Privacy:
    def __init__(self, tables: TableService, profiles: Profiles, boards: Boards, achievements: Achievements) -> None:
        self._achievements = achievements
        self._boards = boards
        self._tables = tables
        self._database = tables.database
        self._profiles = profiles
        self._exports = limits.Allowance(*limits.EXPORTS)
        self._exporting = limits.Capacity(limits.EXPORTS_AT_ONCE)

    async def export(self, caller: Caller) -> bytes:
        """Everything stored about the caller, as JSON."""
        with self._exporting.taken():
            self._exports.spend(caller.id)
            earned = (await self._achievements.record(caller.id)).earned
            data = await self._database.fetch(privacy.everything, caller.id)
            data["achievements"] = [
                {"name": one.name, "game_id": game.game_id, "finished_at": game.finished_at}
                for one, game in earned.items()
            ]
            return await asyncio.to_thread(download.as_json, data)

    async def erase(self, caller: Caller) -> None:
        """Leave every open game and remove the caller."""
        left: dict[int, Table] = {}
        for _ in range(_ATTEMPTS):
            unreadable = await self._leave_everything(caller, left)
            await self._boards.remember(left)
            async with self._database.write() as connection:
                await people.lock(connection, caller.id)
                # Retry if the person was seated or invited meanwhile: erasing would leave an empty seat or no rival.
                if {*await privacy.invited_to(connection, caller.id)} <= left.keys() | unreadable and all(
                    (game.quit and game.away) or game.id in unreadable
                    for game in await games.open_for(connection, caller.id)
                ):
                    concerned = await privacy.servers_concerned(connection, caller.id)
                    await privacy.erase(connection, caller.id, PERSONAL_KINDS)
                    break
        else:
            raise Refused("busy")
        self._profiles.forget_language(caller.id)
        await self._database.flush_log()
        for game_id, table in left.items():
            if (index := table.find(caller.id)) is not None:
                left[game_id] = table.with_seat(index, user_id=None, name=None, rating=None)
        left |= {table.id: table for table in await self._tables.readable(list(left))}
        self._tables.events.announce(*map(TableChanged, left.values()), *map(ServerChanged, concerned))

    async def _leave_everything(self, caller: Caller, left: dict[int, Table]) -> set[int]:
        """Leave the caller's games and invitations, adding each table to `left`. Returns the ids that failed."""
        async with self._database.read() as connection:
            game_ids = {game.id for game in await games.open_for(connection, caller.id)}
            game_ids.update(await privacy.invited_to(connection, caller.id))

        def withdraw(table: Table) -> Table:
            if table.find(caller.id) is not None:
                return leaving.leave(table, caller)
            return lobby.close(table) if table.occasion.seating == "invitation" else table

        for game_id in sorted(game_ids):
            with suppress(Refused):
                left[game_id] = (await self._tables.change(game_id, withdraw)).state
        return game_ids - left.keys()

    async def erase_person(self, user_id: int) -> Erasure:
        """Erase someone at the request of the bot's operator."""
        before = await self._database.fetch(privacy.everything, user_id)
        await self.erase(Caller(user_id, "", DIRECT_MESSAGES, 0))
        after = await self._database.fetch(privacy.everything, user_id)
        return Erasure(before != after, sorted((row["guild_id"], row["mark"]) for row in after["marks"]))
