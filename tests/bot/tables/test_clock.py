"""Time in which nobody could play does not count, for any kind of deadline or dated job."""

import math
from dataclasses import replace

import pytest

from bot.cpu.levels import Level
from bot.days import day_of
from bot.tables.options import Options
from bot.tables.table import Place
from bot.tables.uptime import Outages
from bot.tournaments import transitions
from bot.tournaments.tournament import State, Terms, Tournament
from db.shards import Shards
from tests.support.club import NO_FORCED_PASS
from tests.support.services import ANN, BOB, GUILD, finish, pair, rows, solo

HOUR, DAY = 3600, 24 * 3600
YEAR = 365 * DAY
#: The clock asks for a tick every minute, so a deadline this near takes far fewer ticks to reach than an hour's.
QUARTER_HOUR = 900


class Host:
    """A bot's process, whose clock is ticked at the times that it asks for."""

    def __init__(self, process, time):
        self._process, self._time = process, time
        self.services, self._planned = process(), None

    async def tick(self):
        clock = self.services.clock
        self._planned = await clock.tick(self._planned, math.inf) or clock.next_tick(float("inf"))

    async def run(self, seconds):
        end = self._time.now + seconds
        await self.tick()
        while self._planned <= end:
            self._time.now = max(self._planned, self._time.now)
            await self.tick()
        self._time.now = end

    async def crash(self, seconds=0):
        self._time.now += seconds
        self.services, self._planned = self._process(), None
        await self.tick()

    async def jump(self, seconds):
        self._time.now += seconds
        await self.tick()

    async def server_outage(self, seconds):
        self.services.clock.uptime.server_went_down(GUILD)
        await self.run(seconds)
        self.services.clock.uptime.server_came_back(GUILD)


@pytest.fixture
async def host(process, time):
    host = Host(process, time)
    await host.tick()
    return host


async def called(services, format_, wait, *, scheduled=False, entrants=(ANN, BOB), window=HOUR):
    event = Tournament(
        Place(GUILD, ANN.channel_id), ANN.id, Terms(format_, Options(), Level.EASY, 1, window), scheduled
    )
    for caller in entrants:
        event = transitions.join(event, caller)
    return await services.tournaments.create(replace(event, due_at=services.now() + wait))


def leaves(event, state):
    async def has_run_out(services):
        return (await services.tournaments.get(event.id)).state is not state

    return has_run_out


async def a_turn(services, seconds=HOUR):
    table = await pair(services, clock=seconds, **NO_FORCED_PASS)

    async def has_run_out(services):
        return (await services.tables.get(table.id)).position != table.position

    return has_run_out


async def a_duplicate(services, seconds=HOUR):
    event = await called(services, "duplicate", DAY, window=seconds)
    await services.tournaments.change(event.id, lambda latest: transitions.start(latest, ANN, services.now()))
    return leaves(event, State.RUNNING)


async def a_wait_to_be_started(services, seconds=HOUR):
    return leaves(await called(services, "tables", seconds), State.OPEN)


async def a_start_with_too_few(services, seconds=HOUR):
    return leaves(await called(services, "tables", seconds, scheduled=True, entrants=[ANN]), State.OPEN)


async def a_start(services, seconds=HOUR):
    return leaves(await called(services, "tables", seconds, scheduled=True), State.OPEN)


async def an_instant_restart(host):
    await host.crash()


async def a_crash(host):
    await host.crash(8 * HOUR)


async def sleep(host):
    await host.jump(8 * HOUR)


async def a_server_outage(host):
    await host.server_outage(8 * HOUR)


async def a_crash_in_a_server_outage(host):
    host.services.clock.uptime.server_went_down(GUILD)
    await host.run(4 * HOUR)
    await host.crash(HOUR)


async def a_clock_that_jumps_and_is_corrected(host):
    await host.jump(YEAR)
    await host.jump(-YEAR)


async def assert_runs_out_in(host, has_run_out, seconds):
    await host.run(seconds - 5)
    assert not await has_run_out(host.services)
    await host.run(130)  # the deadline may have gained the gaps of two heartbeats, a minute each
    assert await has_run_out(host.services)


KINDS = [a_turn, a_duplicate, a_wait_to_be_started, a_start_with_too_few, a_start]


@pytest.mark.parametrize("deadline", KINDS)
@pytest.mark.parametrize(
    "trouble",
    [
        an_instant_restart,
        a_crash,
        sleep,
        a_server_outage,
        a_crash_in_a_server_outage,
        a_clock_that_jumps_and_is_corrected,
    ],
)
@pytest.mark.slow
async def test_a_deadline_has_the_time_left_after_trouble_that_it_had_before(host, deadline, trouble):
    has_run_out = await deadline(host.services, QUARTER_HOUR)
    await host.run(QUARTER_HOUR - 300)
    await trouble(host)
    await assert_runs_out_in(host, has_run_out, 300)


@pytest.mark.parametrize("deadline", KINDS)
async def test_a_deadline_that_a_fast_clock_set_keeps_the_time_that_it_had_left(host, deadline):
    await host.crash(YEAR)
    has_run_out = await deadline(host.services, QUARTER_HOUR)
    await host.run(QUARTER_HOUR - 300)
    await host.crash(-YEAR)
    await assert_runs_out_in(host, has_run_out, 300)


async def test_a_clock_that_goes_back_before_any_heartbeat_does_not_stretch_a_turn(host, time):
    time.now += HOUR
    has_run_out = await a_turn(host.services)
    time.now -= HOUR - 1
    await assert_runs_out_in(host, has_run_out, HOUR)


async def test_healthy_time_under_a_fast_clock_counts(host):
    has_run_out = await a_turn(host.services)
    await host.jump(1200)
    await host.run(900)
    await host.jump(-1200)
    await assert_runs_out_in(host, has_run_out, HOUR - 900)


async def test_an_announced_start_is_not_moved_by_an_outage_that_ended_before_it(host):
    has_run_out = await a_start(host.services)
    await host.crash(1800)
    await assert_runs_out_in(host, has_run_out, 1800)


async def test_a_start_that_a_long_outage_only_just_covers_comes_a_few_minutes_late(host):
    has_run_out = leaves(await called(host.services, "tables", 12 * HOUR, scheduled=True), State.OPEN)
    await host.crash(12 * HOUR + 60)
    await assert_runs_out_in(host, has_run_out, 300)


@pytest.mark.parametrize("deadline", KINDS)
async def test_a_clock_that_goes_slow_and_is_corrected_brings_no_deadline_forward(host, deadline):
    has_run_out = await deadline(host.services, QUARTER_HOUR)
    await host.run(60)
    await host.jump(-300)
    await host.jump(300)
    await assert_runs_out_in(host, has_run_out, QUARTER_HOUR - 60)


async def test_a_clock_that_goes_slow_makes_no_days_post_due_again(host, time):
    servers = host.services.servers
    await host.crash(60)
    await host.run(3 * DAY)
    await servers.set_daily_channel(GUILD, 7)
    await servers.note_daily_post(GUILD, day_of(time.now))
    for jump in -DAY, DAY:
        await host.jump(jump)
        assert await servers.daily_post_due_in(GUILD, day_of(time.now)) is None


async def test_a_machine_that_falls_asleep_during_a_tick_is_not_taken_to_have_been_up(host, time, monkeypatch):
    async def beat_and_sleep():
        await beat()
        time.now += 8 * HOUR

    has_run_out, clock = await a_turn(host.services), host.services.clock
    beat = clock.beat
    with monkeypatch.context() as patch:
        patch.setattr(clock, "beat", beat_and_sleep)
        await clock.tick(None, math.inf)
    await clock.tick(None, math.inf)
    assert not await has_run_out(host.services)


async def test_a_corrected_clock_keeps_the_quiet_that_a_refusal_had_bought(host):
    await pair(host.services)
    await host.services.invitations.declined(ANN.id, BOB.id)
    await a_clock_that_jumps_and_is_corrected(host)
    assert await host.services.invitations.send(ANN.id, [BOB.id]) == ()


async def test_a_servers_outage_holds_no_other_servers_clock(host):
    table = await pair(host.services, ANN._replace(guild_id=5), clock=30)
    await host.server_outage(31)
    assert (await host.services.tables.get(table.id)).position != table.position


async def test_a_clock_that_jumps_ahead_erases_no_server_early(host):
    async def is_kept():
        await host.services.servers.forget_departed(Shards(), [], 2)
        return bool(await rows(host.services, "SELECT 1 FROM games"))

    await finish(host.services, await solo(host.services, ANN, Level.EASY, 1, {}))
    await host.services.servers.removed(GUILD)
    await host.run(DAY)
    await host.jump(YEAR)
    assert await is_kept()
    await host.jump(-YEAR)
    await host.run(DAY - HOUR)
    assert await is_kept()
    await host.run(4 * HOUR)
    assert not await is_kept()


async def test_a_fast_clock_leaves_no_day_posted_and_no_invitation_waiting(host, time):
    servers, today = host.services.servers, day_of(time.now)
    await servers.set_daily_channel(GUILD, 7)
    await servers.note_daily_post(GUILD, today)
    await pair(host.services)
    await host.jump(YEAR)
    await servers.note_daily_post(GUILD, day_of(time.now))
    assert await host.services.invitations.send(ANN.id, [BOB.id]) == (BOB.id,)
    await host.jump(-YEAR)
    assert await servers.daily_post_due_in(GUILD, today) is None
    time.now += DAY
    assert await servers.daily_post_due_in(GUILD, day_of(time.now)) == 7
    assert await host.services.invitations.send(ANN.id, [BOB.id]) == (BOB.id,)


@pytest.mark.parametrize(("how", "streak"), [("crash", 1), ("server_outage", 1), ("run", 0)])
@pytest.mark.slow
async def test_days_on_which_nobody_could_play_break_no_streak(host, time, compiled, how, streak):
    await host.services.new_games.daily(ANN)
    await getattr(host, how)(3 * DAY)
    assert (await host.services.stats.player(ANN, ANN.id, "all")).daily_streak == streak
    assert len((await host.services.stats.leaderboard(ANN, "daily", "all", 1)).entries) == streak
    await host.services.new_games.daily(ANN)
    assert (await host.services.stats.player(ANN, ANN.id, "all")).daily_streak == streak + 1


def test_outages_that_overlap_count_once():
    outages = Outages([(20, 40), (0, 10), (5, 8), (30, 50)])
    assert outages.since(5) == 35
    assert outages.around(25).since(0) == 30
    assert outages.around(15).since(0) == 0
