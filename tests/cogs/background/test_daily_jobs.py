import asyncio
from datetime import date

from cogs.background.daily_jobs import DailyJobs
from cogs.background.work import Work
from db.errors import StorageUnavailable


async def test_a_job_that_is_running_at_midnight_is_run_for_the_new_day_too():
    async def job(day):
        days.append(day.day)
        return True

    days, work = [], Work()
    jobs = DailyJobs(work)
    jobs.add(job)
    jobs.wake = lambda: jobs.start(date(2026, 1, 2))
    for day in 1, 2:
        jobs.start(date(2026, 1, day))
    await asyncio.wait_for(work.drain(5, 0), 10)
    assert days == [1, 2]


async def test_a_post_that_could_not_be_recorded_is_not_made_again(club, monkeypatch):
    async def fail(*_):
        raise StorageUnavailable

    club.sql(
        "INSERT INTO servers (guild_id, options, daily_channel_id) VALUES (?, '{}', ?)", club.guild.id, club.channel.id
    )
    with monkeypatch.context() as patch:
        patch.setattr(club.env.bot.services.servers, "claim_daily_post", fail)
        await club.env.advance_time(24 * 3600 + 600)
    await club.env.advance_time(60)
    assert [request.method for request in club.env.http_requests if request.path.endswith("/messages")] == ["POST"]
    assert club.sql("SELECT daily_posted FROM servers") == [(date(2026, 1, 2).toordinal(),)]
