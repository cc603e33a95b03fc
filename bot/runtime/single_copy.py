"""Locks that allow one process per shard. A second process would answer every command again."""

import asyncio
import logging
from typing import Final, NoReturn

from sqlalchemy import URL

from bot.runtime.logins import TURNS
from bot.runtime.settings import Settings
from db.errors import StorageUnavailable
from db.storage.locks import LEASE, locks_on
from db.storage.urls import describe, sqlite_path

log = logging.getLogger(__name__)

#: Seconds to wait for a copy that has just been stopped to release its locks.
_GRACE: Final = 2


class AlreadyRunning(RuntimeError):
    """Another process serves some of the same servers. The message says which, and what to do."""


async def is_running(url: URL) -> bool:
    """Whether any copy of the bot is serving from a database."""
    locks = locks_on(url)
    try:
        return bool(await locks.other_groups(TURNS))
    finally:
        await locks.release()


class ShardLock:
    def __init__(self, settings: Settings) -> None:
        self._url, self._shards = settings.database_url, settings.shards
        self._locks = locks_on(self._url)

    async def stake(self, patience: float = _GRACE) -> None:
        """Lock this process's shards, or raise AlreadyRunning after `patience` seconds."""
        loop = asyncio.get_running_loop()
        deadline = loop.time() + patience
        while rival := await self._rival():
            await self._locks.release()
            if loop.time() > deadline:
                lag = "" if sqlite_path(self._url) else f" One whose machine went down is forgotten after {LEASE} s."
                raise AlreadyRunning(f"Another copy of Fan-Tan is already running on {describe(self._url)}{rival}{lag}")
            await asyncio.sleep(0.25)

    async def keep(self) -> NoReturn:
        """Keep renewing the locks, and retake them after a database outage. Raises if another copy took them."""
        held = True
        while True:
            await asyncio.sleep(LEASE / 5)
            try:
                # PostgreSQL may count our own broken connection as the holder for a whole LEASE.
                await (self._locks.renew() if held else self.stake(1.5 * LEASE))
            except StorageUnavailable as error:
                log.debug("The claim on this process's shards has lapsed for now: %s", error)
                held = False
            else:
                held = True

    async def release(self) -> None:
        await self._locks.release()

    async def _rival(self) -> str | None:
        total, ids = self._shards
        for shard in ids:
            if not await self._locks.take(total, shard):
                if total == 1:
                    return ". Stop that one first."
                return f" as shard {shard}. Stop that one first, or give this one other SHARD_IDS."
        if others := await self._locks.other_groups(total) - {TURNS}:
            return f" with a SHARD_COUNT of {min(others)}. Stop every copy before changing the count."
        return None
