"""Telling those who asked that a table is open: once a table, in one message."""

import logging
import time
from typing import Final

from bot.tables.alerts import MOST_PINGED, is_worth_telling
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.tables.channel import TableChannel
from cogs.screens.tables.alerts import alert
from cogs.wording import words

log = logging.getLogger(__name__)

#: Seconds that a host has to deal, fill the seats or keep them for friends, before anyone is called.
QUIET_BEFORE_ALERT: Final = 20
_PURPOSE: Final = "alert"


class TableAlert:
    def __init__(self, channel: TableChannel) -> None:
        self._channel = channel
        self._alerts = channel.context.services.alerts
        self._quiet_until = time.monotonic() + QUIET_BEFORE_ALERT

    @property
    def owed(self) -> bool:
        return not self._channel.alerted and is_worth_telling(self._channel.table)

    async def sync(self) -> float | None:
        channel = self._channel
        if not (self.owed and channel.can_post):
            return None
        if (wait := self._quiet_until - time.monotonic()) > 0:
            return wait
        try:
            await self._post()
        except CallFailed as failed:
            if failed.kind in (Failure.TRANSIENT, Failure.CHANNEL_GONE):
                raise
            log.warning("Game %d: those who asked to hear of it could not be told (%s)", channel.table.id, failed)
            channel.alerted = True
        await channel.save()
        return None

    async def _post(self) -> None:
        channel, readers = self._channel, await self._readers()
        if not self.owed:  # it was dealt while they were being looked up
            return
        if pinged := readers and await self._alerts.claim(channel.table, readers):
            await channel.post(_PURPOSE, alert(channel.table, pinged, words(channel.table.place.language)))
            await self._alerts.note_pinged(channel.table, pinged)
        channel.alerted = True

    async def _readers(self) -> list[int]:
        place, readers = self._channel.table.place, list[int]()
        for user_id in await self._alerts.candidates(self._channel.table):
            if (can_see := await self._channel.context.members.can_see(place.channel_id, user_id)) is None:
                await self._alerts.turn_off(place.guild_id, user_id)
            readers += [user_id] if can_see else []
            if len(readers) == MOST_PINGED:
                break
        return readers
