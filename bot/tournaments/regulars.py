"""People who asked to be entered in every tournament of a series."""

from typing import Final

from bot.errors import Refused
from bot.events import Transaction
from bot.tables.service import TableService
from bot.tables.table import Caller
from bot.tournaments import store, transitions
from bot.tournaments.events import TournamentFinished
from bot.tournaments.tournament import MOST_ENTRANTS, Tournament
from db import regulars, schedules
from db.community import people
from db.storage.engine import Connection

#: The wish lapses once this many tournaments in a row have been played to the end without a move of theirs.
MOST_MISSED: Final = 2


class Regulars:
    def __init__(self, tables: TableService) -> None:
        self._database = tables.database
        self._events = tables.events

    async def add(self, tournament_id: int, caller: Caller) -> int:
        """Enter the caller in this tournament if need be, and in each later one. Returns the series's id."""
        async with self._events.transaction() as change:
            await people.lock(connection := change.connection, caller.id)
            old = await store.load(connection, tournament_id, lock=True)
            if old.place.guild_id != caller.guild_id or old.schedule_id is None:
                raise Refused("no_such_tournament")
            if await schedules.load(connection, old.schedule_id, lock=True) is None:
                raise Refused("series_stopped")
            if caller.id not in old.people:
                await store.save(change, old, transitions.join(old, caller), caller)
            await regulars.add(connection, old.schedule_id, caller.id)
        return old.schedule_id

    async def remove(self, schedule_id: int, caller: Caller) -> None:
        await self._database.commit(regulars.remove, schedule_id, caller.id)

    async def includes(self, schedule_id: int, caller: Caller) -> bool:
        return caller.id in [
            row.user_id for row in await self._database.fetch(regulars.of, schedule_id, caller.guild_id)
        ]


async def lock_all(connection: Connection, schedule_id: int, guild_id: int) -> None:
    """Call this first in a transaction that calls `entered`, so that nobody is entered while being erased."""
    await people.lock_all(connection, [row.user_id for row in await regulars.of(connection, schedule_id, guild_id)])


async def entered(connection: Connection, tournament: Tournament) -> Tournament:
    """A series's new tournament, with its regulars in it."""
    place = tournament.place
    for user_id, name in (await regulars.of(connection, tournament.schedule_id or 0, place.guild_id))[:MOST_ENTRANTS]:
        tournament = transitions.join(tournament, Caller(user_id, name, place.guild_id, place.channel_id))
    return tournament


async def count_misses(change: Transaction, event: TournamentFinished) -> None:
    if schedule_id := event.tournament.schedule_id:
        came = await regulars.who_moved(change.connection, event.tournament.id)
        await regulars.count_misses(change.connection, schedule_id, came, MOST_MISSED)
