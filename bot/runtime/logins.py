"""Keeping within Discord's two limits on gateway log-ins: so many a day, and so many every five seconds."""

import asyncio
import logging
import math
import time
from contextlib import suppress
from typing import Final

import aiohttp
import discord

from bot.internals import endpoints
from bot.runtime.settings import Settings
from db.errors import StorageUnavailable, UnusableDatabase
from db.storage.locks import Locks, locks_on

log = logging.getLogger(__name__)

#: Discord resets the token of a bot that uses up its day's log-ins, so this many are always left unused.
SPARE_LOG_INS: Final = 50
#: The lock group in which processes take turns to log in. Shard locks use the shard count, 1 or more, as their group.
TURNS: Final = 0
#: Seconds for which a log-in holds its lock: Discord's five, and a margin for the network.
_TURN: Final = 5.5


class LogIns:
    def __init__(self, client: discord.Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        # The limits that Discord last reported, less this process's log-ins since then.
        self._left = 1000
        self._renewed_at = math.inf
        self._at_once = 1
        self._turns: set[asyncio.Task[None]] = set()

    async def wait_for_allowance(self) -> None:
        while True:
            await self._ask()
            if self._left > SPARE_LOG_INS:
                return
            wait = max(self._renewed_at - time.monotonic(), 1)
            log.warning("Few of today's log-ins are left; waiting %d s for more", wait)
            await asyncio.sleep(wait)

    async def before(self, shard: int) -> None:
        """Wait until a shard may log in. Resuming a session does not count, and does not come here.

        discord.py gives up on this after a minute or more, and tries again.
        """
        shards = self._settings.shards
        if len(shards.ids) < shards.total:
            await self._take_turn(shard % self._at_once)
        else:
            await self.wait_for_allowance()
        self._left -= 1

    async def close(self) -> None:
        for turn in self._turns:
            turn.cancel()
        await asyncio.gather(*self._turns, return_exceptions=True)

    async def _ask(self) -> None:
        try:
            async with asyncio.timeout(10):
                limit = await endpoints.log_in_limits(self._client)
        except (discord.GatewayNotFound, discord.RateLimited, aiohttp.ClientError, OSError, KeyError):
            if not time.monotonic() < self._renewed_at < math.inf:
                self._left, self._renewed_at = 1000, time.monotonic() + 24 * 3600
        else:
            self._left, self._at_once = limit["remaining"], max(limit.get("max_concurrency", 1), 1)
            self._renewed_at = time.monotonic() + limit["reset_after"] / 1000

    async def _take_turn(self, key: int) -> None:
        """Take the lock shared by shards with this rate-limit key, and hold it for _TURN seconds after returning."""
        locks = locks_on(self._settings.database_url)
        try:
            # Without the database, go ahead: Discord answers a clash by asking for another try.
            with suppress(StorageUnavailable, UnusableDatabase):
                while not await locks.take(TURNS, key):  # noqa: ASYNC110 - another process holds it
                    await asyncio.sleep(0.25)
            await self.wait_for_allowance()
        except BaseException:
            await locks.release()
            raise
        self._turns.add(turn := asyncio.create_task(_end_turn(locks)))
        turn.add_done_callback(self._turns.discard)


async def _end_turn(locks: Locks) -> None:
    try:
        await asyncio.sleep(_TURN)
    finally:
        await locks.release()
