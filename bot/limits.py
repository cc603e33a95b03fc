"""Limits on what one person, or everyone together, can ask of the bot. All are well above real use."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

from cachetools import TTLCache

from bot.errors import Refused

OPEN_GAMES: Final = 25
#: Commands and clicks from one person, as (how many, in how many seconds). Successful moves do not count.
REQUESTS: Final = (120, 10.0)
#: Downloads of their own data by one person, as (how many, in how many seconds).
EXPORTS: Final = (5, 600.0)
#: Downloads of a leaderboard or standings by one person, and the most rows in one.
DOWNLOADS: Final = (10, 600.0)
DOWNLOAD_ROWS: Final = 10_000
#: Answers to mentions and direct messages, in one channel and to one person, as (how many, in how many seconds).
ANSWERS_IN_A_CHANNEL: Final = (3, 60.0)
ANSWERS_TO_A_PERSON: Final = (1, 60.0)
#: Seconds for which an unanswered invitation keeps its sender from pinging that person again.
UNANSWERED: Final = 3600
#: The most seconds that anyone must wait before inviting the same person again.
LONGEST_QUIET: Final = 24 * 3600
REVIEWS_AT_ONCE: Final = 4
EXPORTS_AT_ONCE: Final = 2


class Allowance:
    """Allows each person `times` uses in a window of `seconds`, which starts at their first use."""

    def __init__(self, times: int, seconds: float, clock: Callable[[], float] = time.perf_counter) -> None:
        self._times = times
        self._used = TTLCache[int, list[int]](100_000, seconds, clock)

    def spend(self, user_id: int) -> None:
        used = self._used.setdefault(user_id, [0])
        if used[0] >= self._times:
            raise Refused("slow_down")
        used[0] += 1

    def refund(self, user_id: int) -> None:
        if used := self._used.get(user_id):
            used[0] -= 1


class Capacity:
    """Lets only so many pieces of work run at once, and refuses the rest instead of queueing them."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.in_use = 0

    @contextmanager
    def taken(self) -> Iterator[None]:
        if self.in_use >= self._size:
            raise Refused("busy")
        self.in_use += 1
        try:
            yield
        finally:
            self.in_use -= 1
