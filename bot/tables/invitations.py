"""Who may ping whom with an invitation. Until one is accepted, a cooldown stops its sender from pinging again."""

from collections.abc import Iterable
from typing import Final

from bot import limits
from bot.errors import Refused
from bot.tables import preferences
from bot.tables.service import TableService
from db.community import people
from db.tables import invitations

#: How many cooldowns one sender can have running at once.
MOST_WAITING: Final = 15


class Invitations:
    def __init__(self, tables: TableService) -> None:
        self._database = tables.database
        self._now = tables.now

    async def require_welcome(self, sender: int, invited: int) -> None:
        async with self._database.read() as connection:
            waiting = await invitations.waiting(connection, sender, self._now())
            wishes = preferences.loads(await people.preferences_of(connection, invited))
        if not wishes.challenges:
            raise Refused("no_challenges")
        if invited in waiting:
            raise Refused("asked_already", until=round(waiting[invited]))
        if len(waiting) >= MOST_WAITING:
            raise Refused("asked_too_many")

    async def require_challengeable(self, sender: int, invited: int) -> None:
        """As `require_welcome`. But a challenge that was taken down can be made again at once, with no second ping."""
        try:
            await self.require_welcome(sender, invited)
        except Refused as refusal:
            if refusal.reason != "asked_already" or not await self._database.commit(invitations.renew, sender, invited):
                raise

    async def send(self, sender: int, invited: Iterable[int]) -> tuple[int, ...]:
        """Start a cooldown for each invited person who may be pinged, and return their ids."""
        welcome = []
        for user_id in invited:
            try:
                await self.require_welcome(sender, user_id)
            except Refused:
                continue
            if await self._keep_quiet(sender, user_id, limits.UNANSWERED, absent=user_id):
                welcome.append(user_id)
        return tuple(welcome)

    async def declined(self, sender: int, invited: int) -> None:
        await self._keep_quiet(sender, invited, limits.LONGEST_QUIET, absent=sender)

    async def taken_up(self, senders: Iterable[int], invited: int) -> None:
        await self._database.commit(invitations.forget, list(senders), invited)

    async def _keep_quiet(self, sender: int, invited: int, seconds: float, *, absent: int) -> bool:
        """Start a cooldown. Returns False, storing nothing, if `absent` (the non-caller) has just been erased."""
        async with self._database.write() as connection:
            await people.lock_all(connection, (sender, invited))
            if known := await people.is_known(connection, absent):
                await invitations.keep_quiet(connection, sender, invited, self._now(), seconds)
        return known
