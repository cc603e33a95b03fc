"""Limiting load. Commands and clicks are admitted or turned away before discord.py parses them, when it is cheapest."""

import asyncio
import logging
import math
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final

import discord

from bot.internals import gateway
from bot.limits import Capacity
from cogs.context import BotContext
from cogs.delivery.failures import CallFailed
from cogs.wording import words

log = logging.getLogger(__name__)

#: Discord's deadline for an answer, in seconds.
_DEADLINE: Final = 3.0
#: With clicks arriving this many seconds late, the bot is not keeping up.
_BEHIND: Final = 0.5
#: Seconds for which the limit stays lowered after `narrow`, and for which `crowded` stays true.
_NARROW_FOR: Final = 2
_WARN_EVERY: Final = 60
#: The most refusals that are sent at once. Each may need a connection of its own.
_MOST_REFUSALS: Final = 200
#: How fast the estimate of the usual delay may rise, in seconds per second.
_DRIFT: Final = 0.005
#: Discord's interaction types. Sending a form counts as a click.
_COMMANDS_AND_CLICKS: Final = (2, 3, 5)


class Admission:
    def __init__(self, context: BotContext, capacity: Capacity, most: int, busy: Callable[[int, str], str]) -> None:
        """Admit up to `most` requests at once, as counted by `capacity`. The rest get `busy(user_id, locale)`."""
        self._context = context
        self._capacity, self._most, self._busy = capacity, most, busy
        self._usual_delay = math.inf
        self._measured_at = self._narrow_until = self._crowded_until = time.monotonic()
        self._warned_at = -math.inf
        #: Requests admitted since the event loop last ran, which RequestHandler has not counted yet.
        self._entering = 0
        self._refusals = asyncio.Semaphore(_MOST_REFUSALS)
        gateway.intercept(context.bot, "INTERACTION_CREATE", self._on_interaction)

    def _on_interaction(self, parse: gateway.Parser, data: dict[str, Any]) -> None:
        try:
            if self.lateness(int(data["id"])) >= _BEHIND:
                self.narrow()
            most = self._most // 4 if time.monotonic() < self._narrow_until else self._most
            if self._capacity.in_use + self._entering < most or data["type"] not in _COMMANDS_AND_CLICKS:
                self._admit(parse, data)
                return
            self._note_crowd()
            text = self._busy(int(data.get("member", data)["user"]["id"]), data.get("locale", ""))
        except Exception:
            reference = secrets.token_hex(4)
            log.exception("A command or click could not be read, reference %s", reference)
            text = words(data.get("locale"))("refused.error", reference=reference)
        self._context.work.start(self._turn_away(data["id"], data["token"], text))

    def _admit(self, parse: gateway.Parser, data: dict[str, Any]) -> None:
        if not self._entering:
            asyncio.get_running_loop().call_soon(self._entered)
        self._entering += 1
        parse(_essentials(data))

    @property
    def crowded(self) -> bool:
        """Whether anyone has just been turned away."""
        return time.monotonic() < self._crowded_until

    def narrow(self) -> None:
        """Lower the limit on requests to a quarter for a moment, because the bot is not keeping up."""
        self._narrow_until = time.monotonic() + _NARROW_FOR

    def lateness(self, interaction_id: int) -> float:
        """How many seconds longer than usual an interaction took to arrive.

        Its id holds Discord's timestamp. Only differences are used, so this machine's clock need not be right.
        """
        now = time.monotonic()
        delay = now - (interaction_id >> 22) / 1000
        self._usual_delay = min(delay, self._usual_delay + _DRIFT * max(now - self._measured_at, 0))
        self._measured_at = now
        return delay - self._usual_delay

    def _note_crowd(self) -> None:
        now = time.monotonic()
        self._context.bot.metrics.requests.labels("busy").inc()
        self._crowded_until = now + _NARROW_FOR
        if now > self._warned_at + _WARN_EVERY:
            self._warned_at = now
            log.warning("Clicks are arriving faster than they can be served, so some are being told to try again")

    def _entered(self) -> None:
        self._entering = 0

    async def _turn_away(self, interaction_id: str, token: str, text: str) -> None:
        async with self._refusals:
            if self.lateness(int(interaction_id)) < _DEADLINE:
                with suppress(CallFailed):
                    await self._context.calls.turn_away(interaction_id, token, text, _DEADLINE)


def _essentials(interaction: dict[str, Any]) -> dict[str, Any]:
    """Fill in an interaction's channel, which Discord may omit, and cut the clicked message to its id and flags."""
    if not interaction.get("channel"):
        channel_id = interaction.get("channel_id") or interaction["message"]["channel_id"]
        # In a server, discord.py uses its cached channel with this id, if it has one, instead of this stand-in.
        kind = discord.ChannelType.text if interaction.get("guild_id") else discord.ChannelType.private
        interaction["channel"] = {"id": channel_id, "type": kind.value, "name": "", "position": 0}
    if message := interaction.pop("message", None):
        # The custom id holds all that a click needs. The rest of the message could only fail to parse.
        interaction["message"] = {"id": message["id"], "flags": message.get("flags") or 0, "type": 0, "content": ""}
    return interaction
