"""Keeping at most one ping in the channel, for a person who is keeping a table waiting and seems to have gone."""

import logging
import time
from contextlib import suppress
from typing import Final

from discord.utils import snowflake_time

from bot.tables.table import Table
from cogs.delivery.calls import MessageHandle
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.tables.channel import SILENCE, TableChannel
from cogs.delivery.tables.hands import PrivateHands
from cogs.screens.common.parts import Screen
from cogs.screens.tables.board import ping
from cogs.screens.tables.lobby import host_ping
from cogs.wording import words

log = logging.getLogger(__name__)

#: Seconds for which a person may think before their ping, unless the turn clock is too short for that.
QUIET_BEFORE_PING: Final = 60
_SHARE_OF_CLOCK: Final = 2 / 3
#: Seconds for which nothing must have happened in a lobby before its host is told that people are waiting.
QUIET_IN_LOBBY: Final = 15


class TurnPing:
    def __init__(self, channel: TableChannel, hands: PrivateHands) -> None:
        self._channel = channel
        self._hands = hands
        self._refused_until = 0.0
        self._waiting_at: object = None
        self._waiting_since = 0.0
        self._host_id, self._host_is_idle = channel.table.host_id, False
        #: The deadline shown in the ping, or None if that is unknown, as after a restart.
        self._due_shown: float | None = None

    @property
    def owed(self) -> bool:
        return self._whom(self._channel.table) is not None and self._channel.pinged != _turn(self._channel.table)

    @staticmethod
    def _whom(table: Table) -> int | None:
        if table.in_lobby and not table.against_cpus:
            index = table.find(table.host_id or 0)
        else:
            index = table.turn if table.clocked and not table.passes_by_itself else None
        return table.seats[index].user_id if index is not None and table.seats[index].preferences.pings else None

    def _patience(self, table: Table, user_id: int) -> float:
        """There is none for someone who missed their last turn or the deal, or whose hand cannot be updated."""
        if table.turn is None:
            return QUIET_IN_LOBBY
        missed_the_deal = self._host_is_idle and user_id == table.host_id and not table.play.own_moves[table.turn]
        if missed_the_deal or table.seats[table.turn].timeouts or not self._hands.reaches(user_id):
            return 0
        return min(QUIET_BEFORE_PING, _SHARE_OF_CLOCK * table.options.clock)

    async def sync(self) -> float | None:
        channel, table = self._channel, self._channel.table
        user_id = self._whom(table)
        if self._waiting_at != (state := table.version if table.in_lobby else table.position):
            self._waiting_at, self._waiting_since = state, time.monotonic()
        if table.in_lobby and self._host_id != table.host_id:  # the new host has not been told
            self._host_id, channel.pinged = table.host_id, None
        self._host_is_idle = table.lobby.anyone_deals if table.in_lobby else self._host_is_idle
        if table.in_lobby and channel.pinged == _turn(table):  # it stays even if its guest goes, as no other follows
            return None
        if user_id is not None and channel.pinged == _turn(table):
            await self._correct_deadline(table, user_id)
            return None
        channel.discard(channel.ping)
        channel.ping = MessageHandle()
        wanted = f"ping {_turn(table)}"
        for purpose in [one for one in channel.unsure if one.startswith("ping") and (one != wanted or not user_id)]:
            # This ping's turn is over, but it may have been posted. Repeat its name, pinging nobody, to learn its id.
            channel.discard(await self._post(purpose, Screen("…")))
        with suppress(CallFailed):  # tried again below, so that it does not hold up the new ping
            await channel.clear_away()
        quiet_until = self._waiting_since + self._patience(table, user_id or 0)
        quiet = wanted not in channel.unsure and time.monotonic() < quiet_until
        if user_id is not None and not quiet:
            say, board_id = words(table.place.language), channel.board.message_id
            screen = ping(table, user_id, say) if table.round else host_ping(table, board_id, say)
            channel.ping = await self._post(wanted, screen)
            if time.monotonic() >= self._refused_until:
                channel.pinged, self._due_shown = _turn(table), table.due_at
            await channel.save()
        await channel.clear_away()
        await channel.save()
        next_try = quiet_until if quiet else self._refused_until
        return max(next_try - time.monotonic(), 0.01) if self.owed else None

    async def _correct_deadline(self, table: Table, user_id: int) -> None:
        """Edit a posted ping whose deadline has moved, as it does after an outage."""
        channel = self._channel
        if self._due_shown is None and snowflake_time(channel.ping.message_id or 0).timestamp() >= table.clock_from:
            self._due_shown = table.due_at
        if self._due_shown != table.due_at and channel.reaches(channel.ping) and not channel.silenced:
            try:
                await channel.edit(channel.ping, ping(table, user_id, words(table.place.language)))
            except CallFailed as failed:
                if failed.kind in (Failure.TRANSIENT, Failure.CHANNEL_GONE):
                    raise
                channel.discard(channel.ping)  # better no ping than one with a deadline that seems to have passed
                channel.ping = MessageHandle()
                await channel.clear_away()
                await channel.save()
            self._due_shown = table.due_at

    async def _post(self, purpose: str, screen: Screen) -> MessageHandle:
        channel = self._channel
        try:
            if channel.can_post and time.monotonic() >= self._refused_until:
                return await channel.post(purpose, screen)
        except CallFailed as failed:
            # A follow-up has no nonce, so it is not retried: a missed ping is better than a duplicate.
            retried = failed.kind is Failure.TRANSIENT and not channel.table.place.tokens_only
            if retried or failed.kind is Failure.CHANNEL_GONE:
                raise
            if failed.kind not in (Failure.TRANSIENT, Failure.EXPIRED):
                # Sending needs a permission that editing does not, so the board may be fine.
                log.warning("Game %d: its channel refused a turn ping (%s)", channel.table.id, failed)
                self._refused_until = time.monotonic() + SILENCE
        channel.unsure.pop(purpose, None)
        return MessageHandle()


def _turn(table: Table) -> str:
    return "{} {}".format(*table.position)
