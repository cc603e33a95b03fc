"""Keeping the application's emojis uploaded. A game that is dealt while any is missing is shown in text."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Final

import discord

from bot.app import FanTanBot
from bot.game.packs import Pack
from bot.render.emojis import EMOJIS, emojis_of
from cogs.background.worker import Worker
from cogs.delivery.failures import CallFailed, Failure
from cogs.screens.common.cards import Suits

log = logging.getLogger(__name__)

#: Seconds that start-up may wait for the list of emojis.
_AT_START: Final = 3
#: Seconds before the list is fetched again, if Discord refuses an emoji soon after it last did.
_AFTER_A_REPEAT: Final = 10
#: Seconds between fetches of the list of emojis while people are playing.
_RECHECK_AFTER: Final = 1800


class Emojis:
    def __init__(self, bot: FanTanBot, make: Callable[..., Awaitable[Any]], suits: Suits, worker: Worker) -> None:
        self._bot = bot
        self._make = make
        self._suits = suits
        self._worker = worker
        self._refused_at = 0.0
        self._closed = False

    async def start(self) -> None:
        """Fetch the list of emojis, and start uploading any missing ones in the background."""
        with suppress(CallFailed):
            await self._fetch(_AT_START)
        if self.missing():
            self._worker.want(self._keep_loaded)

    def missing(self, pack: Pack | None = None) -> int:
        """How many cannot be used now, of those for one pack or of all."""
        return len((emojis_of(pack) if pack else EMOJIS).keys() - self._suits.known.keys())

    def stop_using(self) -> None:
        """Stop using all emojis until the list is fetched again. Discord refused one, and does not say which."""
        self._suits.known.clear()
        before, self._refused_at = self._refused_at, self._bot.services.now()
        self._worker.want(self._keep_loaded, after=_AFTER_A_REPEAT if self._refused_at < before + _RECHECK_AFTER else 0)

    def in_use(self) -> None:
        """Schedule a fetch of the list. Discord accepts a deleted emoji in text, so nothing else would reveal one."""
        self._worker.want(self._keep_loaded, after=_RECHECK_AFTER)

    def close(self) -> None:
        self._closed = True

    async def load(self) -> None:
        """Upload the missing emojis. They go one at a time, which is slow enough to need no pacing."""
        await self._fetch()
        for name, draw in EMOJIS.items():
            if name not in self._suits.known and not self._closed:
                image = await asyncio.to_thread(draw)
                try:
                    made = await self._make(self._bot.create_application_emoji(name=name, image=image))
                    self._suits.known[name] = discord.PartialEmoji(name=name, id=made.id)
                except CallFailed as failed:
                    if failed.kind is not Failure.TRANSIENT:
                        await self._fetch()  # another process may have just uploaded this emoji
                    if name not in self._suits.known:
                        raise

    async def _fetch(self, seconds: float | None = None) -> None:
        listed = await self._make(self._bot.fetch_application_emojis(), seconds)
        self._suits.known.clear()
        self._suits.known.update({one.name: discord.PartialEmoji(name=one.name, id=one.id) for one in listed})

    async def _keep_loaded(self) -> float | None:
        try:
            await self.load()
        except CallFailed as failed:
            if not (wait := failed.retry_after):
                raise
            log.info("%d emojis wait %d s for Discord's rate limit, so text stands in for them", self.missing(), wait)
            return wait
        return None
