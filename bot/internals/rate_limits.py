"""Using all that a rate limit allows, however long its window.

With `max_ratelimit_timeout`, discord.py refuses every call in a bucket that resets later than that, even one with
requests left. Without it, the call that takes a bucket's last request sleeps out the window after it has succeeded.
"""

import asyncio
from contextlib import suppress
from typing import Final

import aiohttp
import discord
from discord.http import Ratelimit

#: Seconds by which two replies can differ on when the same window ends.
_JITTER: Final = 1


class _Bucket(Ratelimit):
    """A call waits only while no request is left, and is refused if that would be for too long."""

    def __init__(self, longest_wait: float) -> None:
        super().__init__(longest_wait)
        self._longest_wait = longest_wait
        self._call_ended = asyncio.Event()

    async def acquire(self) -> None:
        self._last_request = self._loop.time()
        while True:
            # With no known window, and no call in flight to learn it from, there is nothing to wait for.
            if self.is_expired() or (self.expires is None and not self.outgoing):
                self.reset()  # type: ignore[no-untyped-call]
            if self.remaining > 0:
                break
            wait = None if self.expires is None else self.expires - self._loop.time()
            if wait and wait > self._longest_wait:
                raise discord.RateLimited(wait)
            self._call_ended.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._call_ended.wait()
        self.remaining -= 1
        self.outgoing += 1

    async def __aexit__(self, *_: object) -> None:
        self.outgoing -= 1
        self._call_ended.set()

    def update(self, response: aiohttp.ClientResponse, *, use_clock: bool = False) -> None:
        spent, expired, expires = self.limit - self.remaining, self.is_expired(), self.expires
        self.dirty = False
        super().update(response, use_clock=use_clock)
        if expired or (expires and self.expires and self.expires > expires + _JITTER):  # a new window
            self.remaining -= self.outgoing - 1
        else:  # our own count has the calls that Discord has yet to see
            self.remaining = min(self.remaining, self.limit - spent)

    def is_inactive(self) -> bool:
        return super().is_inactive() and (self.expires is None or self.is_expired())


def use_whole_buckets(client: discord.Client, longest_wait: float) -> None:
    http = client.http

    def get_ratelimit(key: str) -> Ratelimit:
        if (bucket := http._buckets.get(key)) is None:
            bucket = http._buckets[key] = _Bucket(longest_wait)
            http._try_clear_expired_ratelimits()
        return bucket

    http.get_ratelimit = get_ratelimit  # type: ignore[method-assign]


def lift_global_wait(client: discord.Client) -> None:
    """Release the calls that wait on a global rate limit. Call this after cancelling a call.

    The call that meets a global 429 holds back all others, and only that call lets them go. If it was the one just
    cancelled, they would wait for ever. If not, the next 429 holds them back again.
    """
    if gate := client.http._global_over:
        gate.set()
