"""The one worker for all that the bot does without being clicked.

A job is a method and its arguments. It looks at what is wanted, and brings that about, so it is safe to repeat. The
worker never runs the same job twice at once, runs it again if it was wanted meanwhile, and retries it if it raises.
"""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Final, TypeVarTuple

from bot.errors import Refused
from cogs.background.work import Alarm, Work
from db.errors import StorageUnavailable

log = logging.getLogger(__name__)

_Args = TypeVarTuple("_Args")
_Key = tuple[Callable[..., Awaitable[float | None]], tuple[Hashable, ...]]


class Urgency(Enum):
    CLICK = auto()
    #: The messages of a game that people are playing. A hand is sent with a token, and so never waits to be paced.
    HAND = auto()
    GAME = auto()
    OTHER = auto()


#: That of the running task. Whatever the worker did not start is answering a click.
URGENCY: Final = ContextVar("urgency", default=Urgency.CLICK)
#: Each urgency has places of its own, so that no amount of other work keeps a game waiting.
_AT_ONCE: Final = {Urgency.HAND: 200, Urgency.GAME: 200, Urgency.OTHER: 6}
#: A job that has failed for this many seconds is dropped. The database still wants it, so the next start tries again.
_GIVE_UP_AFTER: Final = 2 * 24 * 3600


class TryAgain(Exception):
    """A job could not be done now. It waits at least `retry_after` seconds, and longer if the cause is `lasting`."""

    retry_after = 0.0
    lasting = False


@dataclass(slots=True)
class _Job:
    urgency: Urgency
    task: asyncio.Task[None] | None = None
    #: It is to run as soon as it can, even if it is running now.
    due: bool = False
    alarm: Alarm = field(default_factory=Alarm)
    alarm_at: float = math.inf
    failing_since: float | None = None


class Worker:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._jobs: dict[_Key, _Job] = {}
        #: Dicts serve as queues that hold each job once.
        self._waiting: dict[Urgency, dict[_Key, None]] = {urgency: {} for urgency in _AT_ONCE}
        self._running = dict.fromkeys(_AT_ONCE, 0)

    def want(
        self,
        job: Callable[[*_Args], Awaitable[float | None]],
        *args: *_Args,
        urgency: Urgency = Urgency.OTHER,
        after: float = 0,
    ) -> asyncio.Task[None] | None:
        """Run a job, now or within `after` seconds. It may return the seconds after which it is to run again.

        Returns the job's task, if it is running.
        """
        key: Any = (job, args)
        if (state := self._jobs.get(key)) is None:
            state = self._jobs[key] = _Job(urgency)
        if after > 0:
            self._set_alarm(key, state, after)
        else:
            if urgency is not state.urgency:
                self._waiting[state.urgency].pop(key, None)
            state.due, state.urgency = True, urgency
            self._queue(key, state)
        return state.task

    def close(self) -> None:
        for state in self._jobs.values():
            state.alarm.cancel()

    def _set_alarm(self, key: _Key, state: _Job, after: float) -> None:
        if time.monotonic() + after < state.alarm_at and not self._work.stopping:
            state.alarm_at = time.monotonic() + after
            state.alarm.set(after, lambda: self.want(key[0], *key[1], urgency=state.urgency))

    def _queue(self, key: _Key, state: _Job) -> None:
        if state.task is None:
            self._waiting[state.urgency][key] = None
        self._start_waiting(state.urgency)

    def _start_waiting(self, urgency: Urgency) -> None:
        if self._work.stopping and urgency is Urgency.OTHER:  # only the messages of the last moves are still sent
            return
        while (waiting := self._waiting[urgency]) and self._running[urgency] < _AT_ONCE[urgency]:
            del waiting[key := next(iter(waiting))]
            self._running[urgency] += 1
            self._jobs[key].task = self._work.start(self._run(key, self._jobs[key], urgency))

    async def _run(self, key: _Key, state: _Job, urgency: Urgency) -> None:
        URGENCY.set(urgency)
        state.due, state.alarm_at = False, math.inf
        state.alarm.cancel()
        try:
            wait, state.failing_since = await key[0](*key[1]), None
        except Exception as error:
            wait = _after_failure(key, state, error)
        finally:
            state.task = None
            self._running[urgency] -= 1
        if state.due:
            self._queue(key, state)
        elif wait is not None:
            self._set_alarm(key, state, wait)
        elif not state.alarm.is_set:
            del self._jobs[key]
        self._start_waiting(urgency)


def _after_failure(key: _Key, state: _Job, error: Exception) -> float | None:
    """The seconds until the next try, which grow with the time for which the job has been failing."""
    now, name = time.monotonic(), key[0].__qualname__
    expected = isinstance(error, TryAgain | StorageUnavailable | Refused)
    if state.failing_since is None:
        state.failing_since = now
        if expected:
            log.warning("%s is not done yet, and will be tried again (%s)", name, error)
    if not expected:
        log.error("%s failed", name, exc_info=error)
    if (failing := now - state.failing_since) > _GIVE_UP_AFTER:
        return None
    # Discord bans an address that is refused too often, so what is forbidden is tried more slowly.
    # Any other retry comes within a minute, while Discord still remembers a post that may have arrived.
    slow = not expected or (isinstance(error, TryAgain) and error.lasting)
    wait = min(max(failing / 2, 30), 3600) if slow else min(max(failing, 1), 60)
    return max(wait, error.retry_after if isinstance(error, TryAgain) else 0)
