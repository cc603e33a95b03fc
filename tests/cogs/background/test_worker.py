import asyncio
from types import SimpleNamespace

import pytest

from cogs.background import worker as worker_module
from cogs.background.work import Work
from cogs.background.worker import URGENCY, Urgency, Worker
from cogs.delivery import pacing
from cogs.delivery.pacing import PLACES, Load, Pacer


async def settle():
    for _ in range(20):
        await asyncio.sleep(0)


class Jobs:
    """Jobs that run until `finish` is set."""

    def __init__(self):
        self.worker, self.begun, self.finish = Worker(Work()), [], asyncio.Event()

    async def job(self, name):
        self.begun.append(name)
        await self.finish.wait()


@pytest.fixture
async def jobs():
    yield (jobs := Jobs())
    jobs.finish.set()
    await settle()


async def test_a_job_wanted_often_while_it_runs_is_run_once_more_and_never_twice_at_once(jobs):
    for _ in range(4):
        jobs.worker.want(jobs.job, "board")
        await settle()
    assert jobs.begun == ["board"]
    jobs.finish.set()
    await settle()
    assert jobs.begun == ["board", "board"]


async def test_a_backlog_is_bounded_and_holds_up_nothing_more_urgent(jobs):
    for urgency, count in (Urgency.OTHER, 50), (Urgency.GAME, 500), (Urgency.HAND, 1):
        for number in range(count):
            jobs.worker.want(jobs.job, (urgency, number), urgency=urgency)
    await settle()
    running = {urgency: sum(one is urgency for one, _ in jobs.begun) for urgency in worker_module._AT_ONCE}
    assert running == worker_module._AT_ONCE | {Urgency.HAND: 1}


async def test_games_that_use_all_their_calls_leave_some_for_clicks_and_for_other_work(jobs):
    pacer = Pacer(1)

    async def call(urgency):
        URGENCY.set(urgency)
        async with pacer.turn():
            await jobs.job(urgency)

    order = (Urgency.GAME, Urgency.OTHER, Urgency.CLICK)
    calls = [asyncio.create_task(call(urgency)) for urgency in order for _ in range(60)]
    await settle()
    assert [jobs.begun.count(urgency) for urgency in order] == [40, 4, 2]
    assert len(jobs.begun) == max(PLACES.values()) < 50
    for one in calls:
        one.cancel()


def test_the_load_is_high_only_while_the_loop_is_nearly_always_busy(monkeypatch):
    wall, cpu = iter([0, 0.4, 0.41, 0.8]), iter([0, 0.39, 0.59])
    monkeypatch.setattr(pacing, "time", SimpleNamespace(perf_counter=wall.__next__, thread_time=cpu.__next__))
    load = Load()
    assert [load.is_high() for _ in range(3)] == [True, True, False]
