"""Who hears of a server's open tables: those who asked, not too often, and only for as long as they come to some."""

import random
from collections.abc import Sequence
from typing import Final

from bot.errors import Refused
from bot.tables.service import TableService
from bot.tables.table import Caller, Place, Table
from db import alerts
from db.community import people

#: The fewest hours between two pings of one person in a server.
QUIET_HOURS: Final = 4
#: The wish lapses after this many pings with no game between people in that server.
MOST_IGNORED: Final = 5
MOST_PINGED: Final = 20


def can_be_given(place: Place) -> bool:
    """The bot must be a member of the server, to post by itself and to learn who can see a channel."""
    return place.guild_id > 0 and not place.tokens_only


def is_worth_telling(table: Table) -> bool:
    """Whether this is a new table with a seat for anyone. A rematch's seats are for its own people."""
    open_to_all = table.in_lobby and table.occasion.seating == "lobby" and not (table.invite_only or table.first_game)
    return open_to_all and len(table.seats) < table.options.rules.seats[-1] and can_be_given(table.place)


class Alerts:
    def __init__(self, tables: TableService) -> None:
        self._database = tables.database
        self._now = tables.now

    async def turn_on(self, caller: Caller) -> None:
        if not can_be_given(caller.place):
            raise Refused("alerts_need_bot")
        async with self._database.write() as connection:
            await people.lock(connection, caller.id)
            await alerts.add(connection, caller.guild_id, caller.id)

    async def turn_off(self, guild_id: int, user_id: int) -> None:
        await self._database.commit(alerts.remove, guild_id, user_id)

    async def are_on(self, caller: Caller) -> bool:
        return await self._database.fetch(alerts.has, caller.guild_id, caller.id, MOST_IGNORED)

    async def candidates(self, table: Table) -> list[int]:
        """Some of those who may be told of a table and do not know of it, at random. Spent wishes lapse here."""
        guild_id = table.place.guild_id
        due = await self._database.fetch(alerts.due, guild_id, table.id, self._quiet_since())
        for user_id in [one for one, ignored in due.items() if ignored >= MOST_IGNORED]:
            await self.turn_off(guild_id, user_id)
            del due[user_id]
        unaware = [one for one in due if table.find(one) is None and table.guest(one) is None]
        return random.sample(unaware, min(len(unaware), 2 * MOST_PINGED))

    async def claim(self, table: Table, user_ids: Sequence[int]) -> Sequence[int]:
        """Call this before pinging people. Returns those who may still be pinged."""
        guild_id, since = table.place.guild_id, self._quiet_since()
        return await self._database.commit(alerts.claim, guild_id, table.id, user_ids, since, self._now())

    async def note_pinged(self, table: Table, user_ids: Sequence[int]) -> None:
        await self._database.commit(alerts.count_ping, table.place.guild_id, user_ids)

    def _quiet_since(self) -> float:
        return self._now() - QUIET_HOURS * 3600
