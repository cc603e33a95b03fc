"""Keeping at most one ping in the channel, for the person whose turn it is."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from discord.utils import snowflake_time

from bot.tables.table import Position, Table
from cogs.delivery.background import Alarm
from cogs.delivery.calls import Surface
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.hands import PrivateHands
from cogs.delivery.room import SILENCE, Room
from cogs.screens.board import ping
from cogs.screens.parts import Screen
from cogs.wording import words

log = logging.getLogger(__name__)

QUIET_BEFORE_PING: Final = 15


def _purpose(position: Position) -> str:
    return f"ping {position.round} {position.moves}"


class TurnPing:
    def __init__(self, room: Room, hands: PrivateHands, nudge: Callable[[], None]) -> None:
        self._room = room
        self._hands = hands
        self._nudge = nudge
        self._refused_until = 0.0
        self._waiting_at: Position | None = None
        self._quiet = Alarm()
        #: The deadline that the ping gives, if this process wrote it.
        self._due_shown: float | None = None

    @property
    def owed(self) -> bool:
        return self._whom(self._room.table) is not None and self._room.pinged != self._room.table.position

    def close(self) -> None:
        self._quiet.cancel()

    @staticmethod
    def _whom(table: Table) -> int | None:
        if table.turn is None or not table.clocked:
            return None
        seat = table.seats[table.turn]
        return seat.user_id if seat.preferences.pings else None

    async def sync(self) -> None:
        room, table = self._room, self._room.table
        user_id = self._whom(table)
        if user_id is None:
            self._quiet.cancel()
        elif self._waiting_at != table.position:
            self._waiting_at = table.position
            self._quiet.set(QUIET_BEFORE_PING, self._nudge)
        if user_id is not None and room.pinged == table.position:
            await self._correct_deadline(table, user_id)
            return
        room.discard(room.ping)
        room.ping = Surface()
        wanted = _purpose(table.position) if user_id else None
        for purpose in [purpose for purpose in room.unsure if purpose.startswith("ping") and purpose != wanted]:
            # Its turn has passed. Only posting it again, to nobody, finds the message that it may have made.
            room.discard(await self._post(purpose, Screen("…")))
        with suppress(CallFailed):  # tried again below, so that it does not hold up the new ping
            await room.clear_away()
        if user_id is not None and (wanted in room.unsure or not (self._quiet.is_set and self._hands.reaches(user_id))):
            room.ping = await self._post(_purpose(table.position), ping(table, user_id, words(table.language)))
            room.pinged, self._due_shown = table.position, table.due_at
            await room.save()
        await room.clear_away()
        await room.save()

    async def _correct_deadline(self, table: Table, user_id: int) -> None:
        """An outage moves the deadline of a turn that has been pinged already."""
        room = self._room
        if self._due_shown is None and snowflake_time(room.ping.message_id or 0).timestamp() >= table.clock_from:
            self._due_shown = table.due_at
        if self._due_shown != table.due_at and room.reaches(room.ping) and not room.silenced:
            try:
                await room.edit(room.ping, ping(table, user_id, words(table.language)))
            except CallFailed as failed:
                if failed.kind in (Failure.PASSING, Failure.CHANNEL_GONE):
                    raise
                room.discard(room.ping)  # no ping is better than one that says the turn is lost
                room.ping = Surface()
                await room.clear_away()
                await room.save()
            self._due_shown = table.due_at

    async def _post(self, purpose: str, screen: Screen) -> Surface:
        room = self._room
        try:
            if room.can_post and time.monotonic() >= self._refused_until:
                return await room.post(purpose, screen)
        except CallFailed as failed:
            # A follow-up has no nonce, and no ping is better than two.
            if failed.kind is Failure.CHANNEL_GONE or (failed.kind is Failure.PASSING and not room.table.tokens_only):
                raise
            if failed.kind not in (Failure.PASSING, Failure.EXPIRED):
                # Sending needs a permission that editing does not, so the board may be fine.
                log.warning("Game %d: its channel refused a turn ping (%s)", room.table.id, failed)
                self._refused_until = time.monotonic() + SILENCE
        room.unsure.pop(purpose, None)
        return Surface()
