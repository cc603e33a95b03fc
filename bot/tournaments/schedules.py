"""Creating, changing and stopping series, and opening each occurrence when its notice is due."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Any, Final

from bot.errors import Refused
from bot.events import DeadlineSet, Transaction
from bot.tables.clock import Rule
from bot.tables.service import TableService
from bot.tables.table import Caller, Place
from bot.tournaments import regulars, store, times, transitions
from bot.tournaments.events import TournamentChanged
from bot.tournaments.schedule import REPEATS, Schedule
from bot.tournaments.tournament import State, Terms, Tournament
from db import schedules, tournaments
from db.community import marks, people, servers
from db.storage.engine import Connection, Row

MOST_IN_A_SERVER: Final = 10
#: Seconds before trying again to post a notice while the series's last tournament goes on.
_TRY_AGAIN: Final = 300
#: An occurrence is skipped if its notice could give people no more than this many seconds to enter.
_LEAST_NOTICE: Final = 300
_PLAIN: Final = ("organiser_id", "repeat", "weekday", "minute", "missed", "paused", "starts_at", "due_at")


class Schedules:
    def __init__(self, tables: TableService, allows_games: Callable[[Place], Awaitable[bool]]) -> None:
        self._allows_games = allows_games
        self._database = tables.database
        self._events = tables.events

    async def create(self, schedule: Schedule, first_start: float, caller: Caller, *, playing: bool) -> Tournament:
        """Store a series, and return its first tournament. Raises AlreadyOpen if the channel has one."""
        _require_moderator(schedule, caller)
        schedule.require_room()
        schedule = replace(schedule, place=schedule.place._replace(parent_id=caller.parent_id))
        schedule = schedule.waiting_for_first_after(first_start)
        async with self._events.transaction() as change:
            await servers.lock(connection := change.connection, caller.guild_id)
            await people.lock(connection, caller.id)
            await store.require_free(connection, caller.channel_id)
            if len(await schedules.in_place(connection, "guild_id", caller.guild_id)) >= MOST_IN_A_SERVER:
                raise Refused("too_many_series", limit=MOST_IN_A_SERVER)
            schedule = replace(schedule, id=await schedules.insert(connection, _values(schedule, change.now)))
            await change.record(DeadlineSet(schedule.due_at))
            tournament = schedule.occurrence(first_start)
            return await store.create(change, transitions.join(tournament, caller) if playing else tournament)

    async def get(self, schedule_id: int, caller: Caller) -> Schedule:
        return await self._database.fetch(_load, schedule_id, caller)

    async def in_server(self, guild_id: int) -> Sequence[Schedule]:
        return [_schedule(row) for row in await self._database.fetch(schedules.in_place, "guild_id", guild_id)]

    async def next_start(self, schedule: Schedule) -> float:
        waiting = await self._database.fetch(_taking_entries, schedule)
        return (waiting.due_at if waiting else None) or schedule.starts_at

    async def change(self, schedule_id: int, caller: Caller, action: Callable[[Schedule], Schedule]) -> Schedule:
        """Change a series, and with it the tournament that is taking entries, if there is one."""
        async with self._events.transaction() as change:
            connection, now = change.connection, change.now
            old = await _load(connection, schedule_id, caller)
            _require_moderator(old, caller)
            # An ending tournament locks its own row and then its schedule's, so this takes them in that order too.
            waiting = await _taking_entries(connection, old, lock=True)
            old = await _load(connection, schedule_id, caller, lock=True)
            new = action(old)
            new.require_room()
            retimed = (new.repeat, new.weekday, new.minute) != (old.repeat, old.weekday, old.minute)
            if waiting:
                tournament = replace(waiting, terms=new.terms)
                tournament = transitions.starting_at(tournament, new.start_after(now)) if retimed else tournament
                waiting = await store.save(change, waiting, tournament)
            if retimed:
                # A later hour on the day of an occurrence that has been played must not give that day a second.
                half_a_day_on = old.starts_at - REPEATS[old.repeat].period + REPEATS["daily"].period / 2
                new = new.waiting_for_first_after((waiting.due_at if waiting else None) or max(now, half_a_day_on))
            await _save(change, new)
        return new

    async def zone_changed(self, guild_id: int, zone: str) -> None:
        """Move every start that was given as a time of day to that time on the new clocks."""
        for tournament_id in await self._database.fetch(tournaments.live_in, "guild_id", guild_id):
            async with self._events.transaction() as change:
                old = await store.load(change.connection, tournament_id, lock=True)
                if old.typed and old.state is State.OPEN:
                    await store.save(
                        change, old, transitions.starting_at(old, times.next_time(change.now, zone, *old.typed))
                    )
        await self._change_each(guild_id, _on_new_clocks)

    async def channels_changed(self, guild_id: int) -> None:
        """Pause the series whose channels the server's settings keep public games out of, and resume the rest."""
        allowed = {one.id: await self._allows_games(one.place) for one in await self.in_server(guild_id)}

        async def follow(change: Transaction, schedule: Schedule, waiting: Tournament | None) -> Schedule:
            if waiting:
                await store.save(change, waiting, waiting)  # so that its notice is drawn again
            due_at = schedule.starts_at - REPEATS[schedule.repeat].notice  # a pause may have held its notice back
            return replace(schedule, due_at=due_at, paused=not allowed.get(schedule.id, True))

        await self._change_each(guild_id, follow)

    async def _change_each(
        self, guild_id: int, action: Callable[[Transaction, Schedule, Tournament | None], Awaitable[Schedule]]
    ) -> None:
        for listed in await self.in_server(guild_id):
            async with self._events.transaction() as change:
                waiting = await _taking_entries(change.connection, listed, lock=True)
                if row := await schedules.load(change.connection, listed.id, lock=True):
                    await _save(change, await action(change, _schedule(row), waiting))

    async def stop(self, schedule_id: int, caller: Caller) -> None:
        """Post no more notices. A tournament that has one goes ahead."""
        async with self._events.transaction() as change:
            schedule = await _load(connection := change.connection, schedule_id, caller)
            _require_moderator(schedule, caller)
            if waiting := await _taking_entries(connection, schedule, lock=True):
                await store.save(change, waiting, waiting)  # so that its notice is drawn again
            await schedules.remove(connection, "id", schedule_id)

    async def stop_all(self, place: str, place_id: int) -> None:
        """Stop the series of a channel or server that is gone. `place` is `channel_id` or `guild_id`."""
        await self._database.commit(schedules.remove, place, place_id)

    async def open_next(self, schedule_id: int, _rule: Rule) -> None:
        """An outage postpones nothing here, since a series keeps to the calendar."""
        if (row := await self._database.fetch(schedules.load, schedule_id)) is None:
            return
        paused = not await self._allows_games(_schedule(row).place)
        async with self._events.transaction() as change:
            connection, now = change.connection, change.now
            await regulars.lock_all(connection, schedule_id, row.guild_id)
            if (row := await schedules.load(connection, schedule_id, lock=True)) is None:
                return
            schedule = replace(_schedule(row), paused=paused)
            clock_was_fast, too_late = row.clock_from > now, schedule.starts_at < now + _LEAST_NOTICE
            if clock_was_fast or too_late:
                waiting = await _taking_entries(connection, schedule)
                schedule = schedule.waiting_for_first_after(
                    max(now + _LEAST_NOTICE, (waiting.due_at or 0) if waiting else 0)
                )
            elif schedule.due_at > now:
                return
            elif schedule.paused:
                schedule = replace(schedule, due_at=schedule.starts_at)
            elif await tournaments.live_in(connection, "schedule_id", schedule.id):
                schedule = replace(schedule, due_at=now + _TRY_AGAIN)
            else:
                if await marks.has(connection, schedule.place.guild_id, schedule.organiser_id or 0, marks.BARRED):
                    schedule = replace(schedule, organiser_id=None)
                tournament = await regulars.entered(connection, schedule.occurrence(schedule.starts_at))
                tournament = await store.create(change, tournament)
                await change.record(TournamentChanged(tournament.id))
                schedule = schedule.waiting_for_first_after(schedule.starts_at)
            await _save(change, schedule)


async def _on_new_clocks(change: Transaction, schedule: Schedule, waiting: Tournament | None) -> Schedule:
    if waiting:
        await store.save(change, waiting, transitions.starting_at(waiting, start := schedule.start_after(change.now)))
        return schedule.waiting_for_first_after(start)
    # The start nearest to the old one, so that an occurrence which has been played gets no second.
    return schedule.waiting_for_first_after(max(change.now, schedule.starts_at - REPEATS[schedule.repeat].period / 2))


async def _save(change: Transaction, schedule: Schedule) -> None:
    await schedules.change(change.connection, schedule.id, _values(schedule, change.now))
    await change.record(DeadlineSet(schedule.due_at))


def _require_moderator(schedule: Schedule, caller: Caller) -> None:
    if not caller.moderates(schedule.place.channel_id):
        raise Refused("series_needs_moderator")


async def _load(connection: Connection, schedule_id: int, caller: Caller, *, lock: bool = False) -> Schedule:
    row = await schedules.load(connection, schedule_id, lock=lock)
    if row is None or row.guild_id != caller.guild_id:
        raise Refused("series_stopped")
    return _schedule(row)


async def _taking_entries(connection: Connection, schedule: Schedule, *, lock: bool = False) -> Tournament | None:
    for tournament_id in await tournaments.live_in(connection, "schedule_id", schedule.id):
        if (tournament := await store.load(connection, tournament_id, lock=lock)).state is State.OPEN:
            return tournament
    return None


def _schedule(row: Row) -> Schedule:
    place = Place(row.guild_id, row.channel_id, row.language, parent_id=row.parent_id)
    plain = {name: getattr(row, name) for name in _PLAIN}
    return Schedule(place, terms=Terms.read(row), id=row.id, zone=row.zone, **plain)


def _values(schedule: Schedule, now: float) -> dict[str, Any]:
    place = {name: getattr(schedule.place, name) for name in ("guild_id", "channel_id", "parent_id", "language")}
    return place | schedule.terms.columns() | {name: getattr(schedule, name) for name in _PLAIN} | {"clock_from": now}
