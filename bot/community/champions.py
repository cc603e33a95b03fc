"""Who should have a server's champion's role, and who has been given it. The Discord side makes the two agree."""

from typing import NamedTuple

from bot.events import ServerChanged, Transaction
from bot.tournaments.events import TournamentFinished
from db.community import marks, people, role_holders, servers
from db.shards import Shards
from db.storage.engine import Database


class Holding(NamedTuple):
    guild_id: int
    role_id: int
    user_id: int


async def crown(change: Transaction, event: TournamentFinished) -> None:
    guild_id, winners = event.tournament.place.guild_id, event.tournament.winners
    if winners and event.tournament.crowns:
        server = await servers.load(change.connection, guild_id)
        await marks.put_only_on(change.connection, guild_id, winners if server.champion_role_id else (), marks.CHAMPION)
        await role_holders.unconfirm(change.connection, guild_id)  # a champion who wins again may have lost the role
        await change.record(ServerChanged(guild_id))


class Champions:
    def __init__(self, database: Database, shards: Shards) -> None:
        self._database = database
        self._shards = shards

    async def to_give_and_take(self, guild_id: int | None) -> tuple[list[Holding], list[Holding]]:
        """In one server, or with None in all of this process's."""
        to_give, to_take = await self._database.fetch(role_holders.differences, self._shards, guild_id)
        return [Holding(*row) for row in to_give], [Holding(*row) for row in to_take]

    async def note_given(self, holding: Holding, *, confirmed: bool) -> None:
        """Call this before giving the role too, so that it is taken away again even if Discord's reply is lost."""
        await self._database.commit(role_holders.put, *holding, confirmed)

    async def note_taken(self, holding: Holding) -> None:
        await self._database.commit(role_holders.remove, *holding)

    async def note_departed(self, holding: Holding) -> None:
        await self._database.commit(marks.put, holding.guild_id, holding.user_id, marks.CHAMPION, False)

    async def is_erased(self, holding: Holding) -> bool:
        return not await self._database.fetch(people.is_known, holding.user_id)
