"""Whether clicks can reach the bot just now. discord.py takes a minute or more to notice that they cannot."""

import asyncio
import math
import time
from contextlib import suppress
from typing import Final

import aiohttp
import discord

from bot.app import FanTanBot
from bot.internals import gateway

#: Seconds to wait for a reply to a heartbeat. A click that took longer could not be answered.
_PATIENCE: Final = 3.0
#: Seconds between extra heartbeats. A connection may send 120 events a minute.
_GAP: Final = 2.0
_LOOK_EVERY: Final = 0.05


class GatewayCheck:
    def __init__(self, bot: FanTanBot) -> None:
        self._bot = bot
        self._asked_at = -math.inf

    async def alive(self) -> bool:
        """Return whether every shard is heard from in time. Quiet shards are sent a heartbeat."""
        since, asked, shards = time.perf_counter(), False, self._bot.settings.shards.ids
        while quiet := [socket for socket in gateway.sockets(self._bot, shards) if socket.last_heard < since]:
            now = time.perf_counter()
            if asked and now > self._asked_at + _PATIENCE:
                return False
            if not asked and now >= self._asked_at + _GAP:
                self._asked_at, asked = now, True
                for socket in quiet:
                    await _ask(socket)
            await asyncio.sleep(_LOOK_EVERY)
        return True


async def _ask(socket: gateway.Socket) -> None:
    with suppress(discord.ConnectionClosed, aiohttp.ClientError, OSError):
        async with asyncio.timeout(_PATIENCE):
            await socket.send_heartbeat()
