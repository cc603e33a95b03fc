"""Loading and saving tournaments, and updating them in the transactions that begin and end their games."""

import json
from dataclasses import replace
from typing import Any, Final

from bot.cpu.levels import Level
from bot.errors import Refused
from bot.tables import options
from bot.tables.table import Table
from bot.tournaments.formats import FORMATS
from bot.tournaments.schedule import REPEATS
from bot.tournaments.tournament import Bout, Entrant, State, Tournament
from db import schedules, tournaments
from db.community import marks, people, servers
from db.storage.engine import Connection

_PLAIN: Final = (
    *("guild_id", "channel_id", "organiser_id", "format", "rounds", "window", "scheduled"),
    *("version", "stage", "table_size", "due_at", "clock_from", "notice_id"),
    *("name", "schedule_id", "reminded"),
)


async def load(connection: Connection, event_id: int, *, lock: bool = False) -> Tournament:
    row = await tournaments.load(connection, event_id, lock=lock)
    if row is None:
        raise Refused("no_such_tournament")
    if row.format not in FORMATS or row.state not in list(State) or not options.known(row.options):
        raise Refused("newer_release")
    entries, bouts = await tournaments.details(connection, row)
    return Tournament(
        id=row.id,
        options=options.loads(row.options),
        level=Level(row.level),
        stale=row.stale,
        repeat=row.repeat,
        language=row.spoken,
        created_at=row.created_at,
        state=State(row.state),
        deals=tuple(json.loads(row.deals)),
        entries=tuple(Entrant(*(getattr(one, name) for name in Entrant._fields)) for one in entries),
        bouts=tuple(Bout(*(getattr(one, name) for name in Bout._fields)) for one in bouts),
        names=tuple((one.number, one.name) for one in entries),
        hidden=await marks.hidden_in(connection, row.guild_id),
        **{name: getattr(row, name) for name in _PLAIN},
    )


async def create(connection: Connection, event: Tournament, now: float) -> Tournament:
    if await marks.has(connection, event.guild_id, event.organiser_id or 0, marks.BARRED):
        raise Refused("barred")
    event_id = await tournaments.insert(connection, _values(event) | {"created_at": now, "language": event.language})
    language = await servers.language(connection, event.guild_id) or event.language
    event = replace(event, id=event_id, language=language, hidden=await marks.hidden_in(connection, event.guild_id))
    await _write_details(connection, replace(event, entries=()), event)
    return event


async def save(connection: Connection, old: Tournament, new: Tournament, now: float) -> Tournament:
    """Write `new` in place of `old`, which must have been loaded with `lock=True` in this transaction."""
    new = replace(new, version=old.version + 1, stale=True)
    await tournaments.change(connection, new.id, **_values(new), finished_at=now if new.over else None)
    await _write_details(connection, old, new)
    if old.state is State.OPEN and new.state is not State.OPEN and new.schedule_id:
        return await _count_occurrence(connection, new, new.schedule_id)
    return new


async def _count_occurrence(connection: Connection, event: Tournament, schedule_id: int) -> Tournament:
    """Note whether an occurrence of a series was played, and stop the series once too many in a row were not."""
    if (row := await schedules.load(connection, schedule_id, lock=True)) is None:
        return event
    missed = 0 if event.state is State.RUNNING else row.missed + 1
    if missed < REPEATS[row.repeat].most_missed:
        await schedules.change(connection, schedule_id, {"missed": missed})
        return event
    await schedules.remove(connection, "id", schedule_id)
    return replace(event, repeat=None)


async def _write_details(connection: Connection, old: Tournament, new: Tournament) -> None:
    for entry in new.entries:
        if entry.user_id and old.entry_of(entry.user_id) is None:
            if await marks.has(connection, new.guild_id, entry.user_id, marks.BARRED):
                raise Refused("barred")
            await people.add_name(connection, new.guild_id, entry.user_id, new.name_of(entry.number) or "")
    for name in "entries", "bouts":
        before, after = set(getattr(old, name)), set(getattr(new, name))
        gone, added = ([row._asdict() for row in rows] for rows in (before - after, after - before))
        await tournaments.replace_rows(connection, name, new.id, gone, added)


def _values(event: Tournament) -> dict[str, Any]:
    return {
        **{name: getattr(event, name) for name in _PLAIN},
        "options": event.options.dumps(),
        "level": event.level.value,
        "state": event.state.value,
        "deals": json.dumps(event.deals),
        "slot": None if event.over else event.channel_id,
        "stale": True,
    }


async def game_begins(connection: Connection, table: Table) -> None:
    """A game is dealt outside any transaction, so check that all its people are still in the tournament."""
    if table.fixture:
        event = await load(connection, table.fixture.tournament_id, lock=True)
        seated = {seat.user_id for seat in table.seats if seat.level is None}
        if event.state is not State.RUNNING or not seated <= {entry.user_id for entry in event.active}:
            raise Refused("tournament_changed")


async def game_ends(connection: Connection, table: Table, now: float) -> None:
    if table.fixture:
        old = await load(connection, table.fixture.tournament_id, lock=True)
        if old.state is State.RUNNING:
            score = FORMATS[old.format].score
            bouts = tuple(
                bout._replace(done=True, score=score(table, bout.seat))
                if (bout.stage, bout.table_number) == table.fixture[1:]
                else bout
                for bout in old.bouts
            )
            await save(connection, old, replace(old, bouts=bouts), now)
