"""Work that is done once on each UTC day. `Timekeeper` starts it, and only while people can play."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Final

from cogs.background.work import Alarm, Work
from db.errors import StorageUnavailable

log = logging.getLogger(__name__)

#: Seconds before a failed job is retried. Less than the few minutes for which Discord remembers a nonce.
_TRY_AGAIN: Final = 30


@dataclass(slots=True)
class _Job:
    #: Called with the day. It must be safe to repeat, and returns False if it should be tried again.
    run: Callable[[date], Awaitable[bool]]
    begun_for: date | None = None
    running: bool = False
    retry: Alarm = field(default_factory=Alarm)


class DailyJobs:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._jobs: list[_Job] = []
        #: Called when there is a job to start.
        self.wake: Callable[[], None] = lambda: None

    def add(self, run: Callable[[date], Awaitable[bool]]) -> None:
        self._jobs.append(_Job(run))

    def again(self) -> None:
        """Run today's jobs again, since there may be more for them to do."""
        for job in self._jobs:
            self._again(job)

    def _again(self, job: _Job) -> None:
        job.begun_for = None
        self.wake()

    def start(self, today: date) -> None:
        for job in self._jobs:
            if job.begun_for != today and job.running:
                job.begun_for = None  # the job is started again once this run ends
            elif job.begun_for != today:
                job.begun_for, job.running = today, True
                self._work.start(self._run(job, today))

    def close(self) -> None:
        for job in self._jobs:
            job.retry.cancel()

    async def _run(self, job: _Job, today: date) -> None:
        done = False
        try:
            done = await job.run(today)
        except StorageUnavailable as error:
            log.warning("A daily job waits for the database: %s", error)
        finally:
            job.running = False
            if job.begun_for is None:
                self.wake()
            elif not done and not self._work.stopping:
                job.retry.set(_TRY_AGAIN, lambda: self._again(job))
