"""Making less urgent work wait: for Discord's limit of 50 calls a second with the bot's token, and for the CPU."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from cogs.background.worker import URGENCY, Urgency

#: How many places may be taken before a call waits. Less urgent work stops sooner, which leaves room for the rest.
PLACES: Final = {Urgency.CLICK: 46, Urgency.HAND: 44, Urgency.GAME: 40, Urgency.OTHER: 32}
#: So that games cannot stop all other work, it goes ahead of them while it has fewer places than this.
_LEAST_FOR_OTHER: Final = 4
#: A call that has not ended after this many seconds is taken to have reached Discord.
_ARRIVES_WITHIN: Final = 2.0
_LOOK_EVERY: Final = 0.05
#: The loop is busy once it has used this share of so many seconds.
_BUSY, _WATCHED_FOR = 0.65, 0.1


class Pacer:
    """A call holds a place until a second after it ends, so delays on the way cannot bunch calls up at Discord."""

    def __init__(self, share: float) -> None:
        """`share` is this process's part of the limit, where several run the bot."""
        self._share = share
        self._free_at: dict[tuple[Urgency, object], float] = {}

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        while not self._has_room(urgency := URGENCY.get()):  # noqa: ASYNC110
            await asyncio.sleep(_LOOK_EVERY)
        self._free_at[call := (urgency, object())] = latest = time.perf_counter() + _ARRIVES_WITHIN + 1
        try:
            yield
        finally:
            self._free_at[call] = min(time.perf_counter() + 1, latest)

    def _has_room(self, urgency: Urgency) -> bool:
        now = time.perf_counter()
        self._free_at = {call: free_at for call, free_at in self._free_at.items() if free_at > now}
        if urgency is Urgency.OTHER and sum(one is urgency for one, _ in self._free_at) < _LEAST_FOR_OTHER:
            urgency = Urgency.HAND
        return len(self._free_at) < max(1, int(self._share * PLACES[urgency]))


class Load:
    """Tells whether the event loop has lately been nearly always busy."""

    def __init__(self) -> None:
        self._since = time.perf_counter(), time.thread_time()
        self._high = False

    def is_high(self) -> bool:
        if (now := time.perf_counter()) > self._since[0] + _WATCHED_FOR:
            (began, cpu_before), self._since = self._since, (now, time.thread_time())
            self._high = self._since[1] - cpu_before > _BUSY * (now - began)
        return self._high
