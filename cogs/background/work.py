"""Work that outlives a click: tasks that can be waited for, and alarms."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from typing import Any

from discord.ext import tasks

log = logging.getLogger(__name__)


class Work:
    """The running tasks. Their number measures the bot's load, and the bot waits for them before it stops."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()
        self.stopping = False

    def __len__(self) -> int:
        return len(self._tasks)

    def add(self, task: asyncio.Task[Any] | None) -> None:
        if task:
            self._tasks.add(task)
            task.add_done_callback(self._finished)

    def start(self, job: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self.add(task := asyncio.create_task(job))
        return task

    async def drain(self, seconds: float, last_words: float) -> None:
        """Wait for the running tasks, and for any that they start.

        Tasks still running after `seconds` are cancelled, and get `last_words` more seconds to tell their users.
        """
        self.stopping, loop = True, asyncio.get_running_loop()
        deadline = loop.time() + seconds
        while self._tasks and loop.time() < deadline:
            await asyncio.wait(self._tasks, timeout=deadline - loop.time())
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=last_words)
        for task in self._tasks:
            task.cancel()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Background work failed", exc_info=error)


class Alarm:
    """Calls a function once, after a delay, unless it is cancelled or set again first.

    It sleeps in a `tasks.loop`, which a simulator can fast-forward; a plain timer would make it wait.
    """

    def __init__(self) -> None:
        self._loop: tasks.Loop[Any] | None = None

    @property
    def is_set(self) -> bool:
        return self._loop is not None

    def set(self, delay: float, ring: Callable[[], object]) -> None:
        self.cancel()

        async def lap() -> None:
            # The loop's first iteration runs at once, and its second after the delay.
            if self._loop and self._loop.current_loop:
                self._loop.stop()
                self._loop = None
                ring()

        self._loop = tasks.loop(seconds=max(delay, 0), reconnect=False)(lap)
        self._loop.start()

    def cancel(self) -> None:
        if self._loop:
            self._loop.cancel()
            self._loop = None
