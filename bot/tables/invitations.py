"""Who may ping whom with an invitation. One that is not taken up buys the other person some quiet."""

from collections.abc import Iterable
from typing import Final

from bot import limits
from bot.errors import Refused
from bot.tables import preferences
from bot.tables.service import TableService
from db.community import people
from db.tables import invitations

#: Seconds of quiet after an invitation that got no answer, and after one that was declined.
UNANSWERED: Final = 3600
DECLINED: Final = limits.LONGEST_QUIET
#: How many people one person can have waiting in that quiet.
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

    async def send(self, sender: int, invited: Iterable[int]) -> tuple[int, ...]:
        """Note an invitation to each of these people who may be pinged, and return them."""
        welcome = []
        for user_id in invited:
            try:
                await self.require_welcome(sender, user_id)
            except Refused:
                continue
            if await self._keep_quiet(sender, user_id, UNANSWERED, absent=user_id):
                welcome.append(user_id)
        return tuple(welcome)

    async def declined(self, sender: int, invited: int) -> None:
        await self._keep_quiet(sender, invited, DECLINED, absent=sender)

    async def taken_up(self, senders: Iterable[int], invited: int) -> None:
        await self._database.commit(invitations.forget, list(senders), invited)

    async def _keep_quiet(self, sender: int, invited: int, seconds: float, *, absent: int) -> bool:
        """`absent` is the one of the two who is not asking. Nothing is stored if they have just been erased."""
        async with self._database.write() as connection:
            await people.lock_all(connection, (sender, invited))
            if known := await people.is_known(connection, absent):
                await invitations.keep_quiet(connection, sender, invited, self._now(), seconds)
        return known
