"""Keeping the application's emojis uploaded. A game that is dealt while any is missing is shown in text."""

import asyncio
import logging
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, Final, Protocol, TypeVar

import discord

from bot.app import FanTanBot
from bot.render.emojis import EMOJIS
from cogs.background.work import Alarm
from cogs.background.worker import URGENCY, Urgency
from cogs.delivery.failures import CallFailed, Failure
from cogs.screens.common.cards import Suits

log = logging.getLogger(__name__)

#: Seconds that start-up may wait for the list of emojis.
_AT_START: Final = 3
#: Seconds before each successive retry.
_RETRY_AFTER: Final = (0, 2, 10, 60, 600)
#: Seconds between fetches of the list of emojis while people are playing.
_RECHECK_AFTER: Final = 1800


_T = TypeVar("_T")


class _Calls(Protocol):
    async def as_bot(self, call: Coroutine[Any, Any, _T], seconds: float | None = None) -> _T: ...


class Emojis:
    def __init__(self, bot: FanTanBot, calls: _Calls, suits: Suits) -> None:
        self._bot = bot
        self._calls = calls
        self._suits = suits
        self._task: asyncio.Task[None] | None = None
        self._again = Alarm()
        self._recheck = Alarm()
        self._setbacks = 0
        self._last_setback = 0.0

    async def start(self) -> None:
        """Fetch the list of emojis, and start uploading any missing ones in the background."""
        with suppress(CallFailed):
            await self._fetch(_AT_START)
        if self.missing():
            self._begin()

    def missing(self) -> int:
        return len(EMOJIS.keys() - self._suits.known.keys())

    def stop_using(self) -> None:
        """Stop using all emojis until the list is fetched again. Discord refused one, and does not say which."""
        self._suits.known.clear()
        self._plan()

    def in_use(self) -> None:
        """Schedule a fetch of the list. Discord accepts a deleted emoji in text, so nothing else would reveal one."""
        if not self._recheck.is_set:
            self._recheck.set(_RECHECK_AFTER, self._check)

    def _check(self) -> None:
        if not self._again.is_set and (self._task is None or self._task.done()):
            self._begin()

    def close(self) -> None:
        self._again.cancel()
        self._recheck.cancel()
        if self._task:
            self._task.cancel()

    async def load(self) -> None:
        """Upload the missing emojis, one at a time."""
        await self._fetch()
        for name, draw in EMOJIS.items():
            if name not in self._suits.known:
                image = await asyncio.to_thread(draw)
                try:
                    made = await self._calls.as_bot(self._bot.create_application_emoji(name=name, image=image))
                    self._suits.known[name] = discord.PartialEmoji(name=name, id=made.id)
                except CallFailed as failed:
                    if failed.kind is not Failure.TRANSIENT:
                        await self._fetch()  # another process may have just uploaded this emoji
                    if name not in self._suits.known:
                        raise

    async def _fetch(self, seconds: float | None = None) -> None:
        listed = await self._calls.as_bot(self._bot.fetch_application_emojis(), seconds)
        self._suits.known.clear()
        self._suits.known.update({one.name: discord.PartialEmoji(name=one.name, id=one.id) for one in listed})

    def _plan(self, at_least: float = 0) -> None:
        if not self._again.is_set:
            now = self._bot.services.now()
            if now > self._last_setback + 2 * _RETRY_AFTER[-1]:
                self._setbacks = 0
            self._again.set(max(at_least, _RETRY_AFTER[min(self._setbacks, len(_RETRY_AFTER) - 1)]), self._begin)
            self._setbacks, self._last_setback = self._setbacks + 1, now

    def _begin(self) -> None:
        self.close()
        # Not added to `Work`, so that shutdown does not wait for the uploads.
        self._task = asyncio.create_task(self._keep_loading())

    async def _keep_loading(self) -> None:
        URGENCY.set(Urgency.OTHER)
        try:
            await self.load()
        except CallFailed as failed:
            if failed.retry_after:  # a rate limit needs no back-off, so retry as soon as Discord allows
                left, wait = self.missing(), failed.retry_after
                log.info("%d emojis wait %d s for Discord's rate limit, so text stands in for them", left, wait)
                self._again.set(wait, self._begin)
            else:
                log.warning("Some emojis are not uploaded yet, so text stands in for them (%s)", failed)
                self._plan(0 if failed.kind is Failure.TRANSIENT else _RETRY_AFTER[-1])
        except Exception:
            log.exception("The emojis could not be made")
