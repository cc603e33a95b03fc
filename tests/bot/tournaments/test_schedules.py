"""A series through clock changes, outages and several processes, on SQLite and on PostgreSQL."""

import asyncio
import math
from dataclasses import replace

from bot.cpu.levels import Level
from bot.tables.options import Options
from bot.tables.table import Place
from bot.tournaments import transitions
from bot.tournaments.schedule import repeating
from bot.tournaments.tournament import Terms, Tournament
from db.community import privacy
from db.shards import Shards
from tests.support.services import ANN, BOB, GUILD, rows
from tests.support.tournaments import moment

BOSS = ANN._replace(moderator=True, manager=True)
EVENT = Tournament(Place(GUILD, BOSS.channel_id), BOSS.id, Terms("tables", Options(), Level.EASY, 1))
FIRST, SECOND, THIRD = "2027-03-21 19:00", "2027-03-28 18:00", "2027-04-04 18:00"


async def sundays(services, time):
    """A series at 20:00 in Paris, where the clocks go forward before its second week. Its first is called off."""
    time.now = moment("2027-03-20 12:00")
    await services.servers.set(BOSS, timezone="Europe/Paris")
    schedule = repeating(EVENT, "weekly", "Europe/Paris", moment(FIRST), 20 * 60)
    event = await services.schedules.create(schedule, moment(FIRST), BOSS, playing=False)
    await services.tournaments.change(event.id, transitions.call_off)


async def tick(time, utc, *processes):
    time.now = moment(utc)
    for _ in range(2):  # the first tick after a gap only notes the outage
        await asyncio.gather(*(services.clock.tick(None, math.inf) for services in processes))


async def starts(services):
    return [due for (due,) in await rows(services, "SELECT due_at FROM tournaments WHERE state = 'open' ORDER BY id")]


async def test_two_processes_open_one_tournament_two_days_ahead_at_the_same_local_hour(process, time):
    one, other = process(), process()
    await sundays(one, time)
    await tick(time, "2027-03-26 17:59", one, other)
    assert await starts(one) == []
    await tick(time, "2027-03-26 18:01", one, other)
    assert await starts(one) == [moment(SECOND)]


async def test_only_the_servers_own_shard_opens_its_tournament(process, time):
    await sundays(process(), time)
    own, other = (process(Shards(2, (((GUILD >> 22) + shift) % 2,))) for shift in (0, 1))
    await tick(time, "2027-03-27 12:00", other)
    assert await starts(own) == []
    await tick(time, "2027-03-27 12:00", own)
    assert await starts(own) == [moment(SECOND)]


async def test_a_week_that_passed_while_the_bot_was_down_is_skipped(process, time):
    await sundays(process(), time)
    services = process()
    await tick(time, "2027-04-03 12:00", services)
    await tick(time, "2027-04-03 12:01", services)
    assert await starts(services) == [moment(THIRD)]


async def test_a_notice_is_posted_beside_the_channels_other_tournament(process, time):
    services = process()
    await sundays(services, time)
    await services.tournaments.create(replace(EVENT, due_at=moment(THIRD)))
    await tick(time, "2027-03-27 12:00", services)
    assert await starts(services) == [moment(THIRD), moment(SECOND)]


async def test_a_new_time_zone_moves_the_next_week_and_does_not_bring_this_one_back(process, time):
    services = process()
    await sundays(services, time)
    await services.servers.set(BOSS, timezone="America/New_York")
    await services.schedules.zone_changed(GUILD, "America/New_York")
    (schedule,) = await services.schedules.in_server(GUILD)
    assert schedule.starts_at == moment("2027-03-29 00:00")


async def test_a_series_outlives_its_erased_organiser_and_no_entrant_takes_it_over(process, time):
    services = process()
    await sundays(services, time)
    assert len((await services.database.fetch(privacy.everything, BOSS.id))["series_organised"]) == 1
    await services.privacy.erase(BOSS)
    await tick(time, "2027-03-27 12:00", services)
    joined = await services.tournaments.change(2, lambda latest: transitions.join(latest, BOB), BOB)
    assert joined.state.organiser_id is None
    assert await rows(services, "SELECT organiser_id FROM schedules") == [(None,)]


async def test_changing_a_series_as_its_tournament_ends_loses_neither_change(process, time):
    one, other = process(), process()
    await sundays(one, time)
    await tick(time, "2027-03-27 12:00", one)
    await asyncio.gather(
        one.schedules.change(1, BOSS, lambda schedule: replace(schedule, terms=schedule.terms._replace(legs=5))),
        other.tournaments.change(2, transitions.call_off),
    )
    assert await rows(one, "SELECT rounds, missed FROM schedules") == [(5, 2)]


async def test_a_later_hour_does_not_give_an_evening_a_second_tournament(process, time):
    services = process()
    await sundays(services, time)
    time.now = moment("2027-03-21 19:30")
    changed = await services.schedules.change(1, BOSS, lambda schedule: replace(schedule, minute=21 * 60))
    assert changed.starts_at == moment("2027-03-28 19:00")
