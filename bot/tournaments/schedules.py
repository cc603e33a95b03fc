"""Creating, changing and stopping series, and opening each occurrence when its notice is due."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from typing import Any, Final

from bot.cpu.levels import Level
from bot.errors import Refused
from bot.tables import options
from bot.tables.clock import Clock, Rule
from bot.tables.service import TableService, already_open
from bot.tables.table import Caller
from bot.tournaments import store, transitions
from bot.tournaments.schedule import REPEATS, Schedule
from bot.tournaments.service import Tournaments
from bot.tournaments.tournament import State, Tournament
from db import schedules, tournaments
from db.community import marks, people
from db.errors import Duplicate
from db.storage.engine import Connection, Row

MOST_IN_A_SERVER: Final = 10
#: Seconds before trying again to post a notice in a channel that still has a tournament.
_TRY_AGAIN: Final = 300
#: An occurrence is skipped if its notice could give people no more than this many seconds to enter.
_LEAST_NOTICE: Final = 300


class Schedules:
    def __init__(self, tables: TableService, clock: Clock, events: Tournaments) -> None:
        self._database = tables.database
        self._now = tables.now
        self._clock = clock
        self._events = events
        clock.kinds["schedules"] = self._open_next

    async def create(self, schedule: Schedule, first_start: float, caller: Caller, *, playing: bool) -> Tournament:
        """Store a series, and return its first tournament. Raises AlreadyOpen if the channel has one."""
        _require_moderator(schedule, caller)
        schedule.require_room()
        schedule, now = schedule.waiting_for_first_after(first_start), self._now()
        try:
            async with self._database.write() as connection:
                await people.lock(connection, caller.id)
                if len(await schedules.in_place(connection, "guild_id", caller.guild_id)) >= MOST_IN_A_SERVER:
                    raise Refused("too_many_series", limit=MOST_IN_A_SERVER)
                schedule = replace(schedule, id=await schedules.insert(connection, _values(schedule, now)))
                event = replace(schedule.occurrence(first_start), clock_from=now, created_at=now)
                event = await store.create(connection, transitions.join(event, caller) if playing else event, now)
        except Duplicate as clash:
            holders = await self._events.live_in("channel_id", caller.channel_id)
            raise already_open(holders[0] if holders else None, clash) from None
        self._clock.note_deadline(min(first_start, schedule.due_at))
        return event

    async def get(self, schedule_id: int, caller: Caller) -> Schedule:
        return await self._database.fetch(_load, schedule_id, caller)

    async def in_server(self, guild_id: int) -> Sequence[Schedule]:
        return [_schedule(row) for row in await self._database.fetch(schedules.in_place, "guild_id", guild_id)]

    async def next_start(self, schedule: Schedule) -> float:
        waiting = await self._database.fetch(_taking_entries, schedule)
        return (waiting.due_at if waiting else None) or schedule.starts_at

    async def change(self, schedule_id: int, caller: Caller, action: Callable[[Schedule], Schedule]) -> Schedule:
        """Change a series, and with it the tournament that is taking entries, if there is one."""
        now = self._now()
        async with self._database.write() as connection:
            old = await _load(connection, schedule_id, caller)
            _require_moderator(old, caller)
            # An ending tournament locks its own row and then its schedule's, so this takes them in that order too.
            waiting = await _taking_entries(connection, old, lock=True)
            old = await _load(connection, schedule_id, caller, lock=True)
            new = action(old)
            new.require_room()
            retimed = (new.repeat, new.weekday, new.minute) != (old.repeat, old.weekday, old.minute)
            if waiting:
                event = replace(waiting, options=new.options, rounds=new.rounds)
                if retimed:
                    event = replace(event, due_at=new.start_after(now), clock_from=event.created_at, reminded=False)
                waiting = await store.save(connection, waiting, event, now)
            if retimed:
                # A later hour on the day of an occurrence that has been played must not give that day a second.
                half_a_day_on = old.starts_at - REPEATS[old.repeat].period + REPEATS["daily"].period / 2
                new = new.waiting_for_first_after((waiting.due_at if waiting else None) or max(now, half_a_day_on))
            await schedules.change(connection, new.id, _values(new, now))
        self._clock.note_deadline(min(new.due_at, (waiting.due_at if waiting else None) or new.due_at))
        await self._events.look_again(caller.guild_id)
        return new

    async def zone_changed(self, guild_id: int) -> None:
        """Move each series to its hour on the new clocks. A notice that is already posted keeps its time."""
        now = self._now()
        for listed in await self.in_server(guild_id):
            async with self._database.write() as connection:
                if (row := await schedules.load(connection, listed.id, lock=True)) is None:
                    continue
                # The start nearest to the old one, so that an occurrence which has had its notice gets no second.
                half_way = row.starts_at - REPEATS[row.repeat].period / 2
                moved = _schedule(row).waiting_for_first_after(max(now, half_way))
                await schedules.change(connection, moved.id, _values(moved, now))
            self._clock.note_deadline(moved.due_at)

    async def stop(self, schedule_id: int, caller: Caller) -> None:
        """Post no more notices. A tournament that has one goes ahead."""
        async with self._database.write() as connection:
            schedule = await _load(connection, schedule_id, caller)
            _require_moderator(schedule, caller)
            if waiting := await _taking_entries(connection, schedule, lock=True):
                await store.save(connection, waiting, waiting, self._now())  # so that its notice is drawn again
            await schedules.remove(connection, "id", schedule_id)
        await self._events.look_again(caller.guild_id)

    async def stop_all(self, place: str, place_id: int) -> None:
        """Stop the series of a channel or server that is gone. `place` is `channel_id` or `guild_id`."""
        await self._database.commit(schedules.remove, place, place_id)

    async def _open_next(self, schedule_id: int, _rule: Rule) -> None:
        """An outage postpones nothing here, since a series keeps to the calendar."""
        now = self._now()
        async with self._database.write() as connection:
            if (row := await schedules.load(connection, schedule_id, lock=True)) is None:
                return
            schedule = _schedule(row)
            clock_was_fast, too_late = row.clock_from > now, schedule.starts_at < now + _LEAST_NOTICE
            if clock_was_fast or too_late:
                waiting = await _taking_entries(connection, schedule)
                schedule = schedule.waiting_for_first_after(
                    max(now + _LEAST_NOTICE, (waiting.due_at or 0) if waiting else 0)
                )
            elif schedule.due_at > now:
                return
            elif await tournaments.live_in(connection, "channel_id", schedule.channel_id):
                schedule = replace(schedule, due_at=now + _TRY_AGAIN)
            else:
                if await marks.has(connection, schedule.guild_id, schedule.organiser_id or 0, marks.BARRED):
                    schedule = replace(schedule, organiser_id=None)
                event = replace(schedule.occurrence(schedule.starts_at), clock_from=now, created_at=now)
                await store.create(connection, event, now)
                self._clock.note_deadline(event.due_at)
                schedule = schedule.waiting_for_first_after(schedule.starts_at)
            await schedules.change(connection, schedule_id, _values(schedule, now))
        await self._events.look_again(schedule.guild_id)


def _require_moderator(schedule: Schedule, caller: Caller) -> None:
    if not caller.moderates(schedule.channel_id):
        raise Refused("series_needs_moderator")


async def _load(connection: Connection, schedule_id: int, caller: Caller, *, lock: bool = False) -> Schedule:
    row = await schedules.load(connection, schedule_id, lock=lock)
    if row is None or row.guild_id != caller.guild_id:
        raise Refused("series_stopped")
    return _schedule(row)


async def _taking_entries(connection: Connection, schedule: Schedule, *, lock: bool = False) -> Tournament | None:
    for event_id in await tournaments.live_in(connection, "channel_id", schedule.channel_id):
        event = await store.load(connection, event_id, lock=lock)
        if event.schedule_id == schedule.id and event.state is State.OPEN:
            return event
    return None


def _schedule(row: Row) -> Schedule:
    stored = {field.name: getattr(row, field.name) for field in fields(Schedule)}
    return replace(Schedule(**stored), options=options.loads(row.options), level=Level(row.level))


def _values(schedule: Schedule, now: float) -> dict[str, Any]:
    stored = {one.name: getattr(schedule, one.name) for one in fields(Schedule) if one.name not in ("id", "zone")}
    return stored | {"options": schedule.options.dumps(), "level": schedule.level.value, "clock_from": now}
