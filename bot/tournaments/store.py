"""Loading and saving tournaments, and updating them in the transactions that begin and end their games."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any, Final

from bot.errors import AlreadyOpen, Refused
from bot.events import DeadlineSet, Transaction
from bot.tables import options
from bot.tables.events import Ended, Opened
from bot.tables.occasions import TournamentGame
from bot.tables.table import Caller, Place
from bot.tournaments.events import Ruling, TournamentChanged, TournamentFinished
from bot.tournaments.formats import FORMATS
from bot.tournaments.schedule import REPEATS
from bot.tournaments.tournament import Bout, Entrant, Posted, State, Terms, Tournament
from db import schedules, tournaments
from db.community import marks, people, servers
from db.storage.engine import Connection

_PLAIN: Final = ("organiser_id", "scheduled", "crowns", "version", "table_size", "due_at", "clock_from", "schedule_id")


async def load(connection: Connection, tournament_id: int, *, lock: bool = False) -> Tournament:
    row = await tournaments.load(connection, tournament_id, lock=lock)
    if row is None:
        raise Refused("no_such_tournament")
    if row.format not in FORMATS or row.state not in list(State) or not options.known(row.options):
        raise Refused("newer_release")
    entries, bouts = await tournaments.details(connection, row)
    return Tournament(
        Place(row.guild_id, row.channel_id, row.spoken),
        terms=Terms.read(row),
        id=row.id,
        leg=row.stage,
        posted=Posted(row.notice_id, row.stale, row.reminded, row.announced),
        repeat=row.repeat,
        typed=None if row.minute is None else (row.minute, row.weekday),
        created_at=row.created_at,
        state=State(row.state),
        deals=tuple(json.loads(row.deals)),
        entries=tuple(Entrant(*one[:-1]) for one in entries),
        bouts=tuple(Bout(*one) for one in bouts),
        names=tuple((one.number, one.name) for one in entries),
        hidden=await marks.people_with(connection, row.guild_id, marks.HIDDEN),
        **{name: getattr(row, name) for name in _PLAIN},
    )


async def require_free(connection: Connection, channel_id: int) -> None:
    """People call one tournament at a time in a channel. Only a series's next one opens beside it."""
    if holders := await tournaments.live_in(connection, "channel_id", channel_id):
        raise AlreadyOpen(holders[0])


async def create(change: Transaction, tournament: Tournament) -> Tournament:
    connection, tournament = change.connection, replace(tournament, clock_from=change.now, created_at=change.now)
    if await marks.has(connection, tournament.place.guild_id, tournament.organiser_id or 0, marks.BARRED):
        raise Refused("barred")
    place, hidden = tournament.place, await marks.people_with(connection, tournament.place.guild_id, marks.HIDDEN)
    values = {"guild_id": place.guild_id, "channel_id": place.channel_id, "language": place.language}
    tournament_id = await tournaments.insert(connection, _values(tournament) | values | {"created_at": change.now})
    place = place._replace(language=await servers.language(connection, place.guild_id) or place.language)
    tournament = replace(tournament, id=tournament_id, place=place, hidden=hidden)
    await _write_details(connection, replace(tournament, entries=()), tournament)
    await change.record(DeadlineSet(tournament.due_at))
    return tournament


async def save(change: Transaction, old: Tournament, new: Tournament, by: Caller | None = None) -> Tournament:
    """Write `new` in place of `old`, which must have been loaded with `lock=True` in this transaction."""
    connection, new = change.connection, replace(new.with_posted(stale=True), version=old.version + 1)
    if new.over:
        new = replace(new, entries=tuple(entry._replace(trace=None) for entry in new.entries))
    await tournaments.change(connection, new.id, **_values(new), finished_at=change.now if new.over else None)
    await _write_details(connection, old, new)
    if old.state is State.OPEN and new.state is not State.OPEN and new.schedule_id:
        new = await _count_occurrence(connection, new, new.schedule_id)
    if new.state is State.FINISHED and old.state is not State.FINISHED:
        await change.record(TournamentFinished(new))
    for event in (*_rulings(old, new, by), TournamentChanged(new.id), DeadlineSet(new.due_at)):
        await change.record(event)
    return new


def _rulings(old: Tournament, new: Tournament, by: Caller | None) -> Iterator[Ruling]:
    """Every removal and cancellation in a change, whatever made it."""
    for user_id in sorted({*old.people} - {*new.people}):
        if by is None or ((entry := new.entry_of(user_id)) and entry.removed):
            yield Ruling("remove" if by else "taken_out", new, by, user_id)
    if new.state is State.CANCELLED and not old.over:
        yield Ruling("agreed", new) if new.all_want_end else Ruling("cancel" if by else "abandoned", new, by)


async def _count_occurrence(connection: Connection, tournament: Tournament, schedule_id: int) -> Tournament:
    """Note whether an occurrence of a series was played, and stop the series once too many in a row were not."""
    if (row := await schedules.load(connection, schedule_id, lock=True)) is None:
        return tournament
    missed = 0 if tournament.state is State.RUNNING else row.missed + 1
    if missed < REPEATS[row.repeat].most_missed:
        await schedules.change(connection, schedule_id, {"missed": missed})
        return tournament
    await schedules.remove(connection, "id", schedule_id)
    return replace(tournament, repeat=None)


async def _write_details(connection: Connection, old: Tournament, new: Tournament) -> None:
    for entry in new.entries:
        if entry.user_id and old.entry_of(entry.user_id) is None:
            if await marks.has(connection, new.place.guild_id, entry.user_id, marks.BARRED):
                raise Refused("barred")
            await people.add_name(connection, new.place.guild_id, entry.user_id, new.name_of(entry.number) or "")
    for name in "entries", "bouts":
        before, after = set(getattr(old, name)), set(getattr(new, name))
        await tournaments.replace_rows(connection, name, new.id, before - after, after - before)


def _values(tournament: Tournament) -> dict[str, Any]:
    return {
        **{name: getattr(tournament, name) for name in _PLAIN},
        **tournament.terms.columns(),
        **asdict(tournament.posted),
        "stage": tournament.leg,
        "state": tournament.state.value,
        "deals": json.dumps(tournament.deals),
        "slot": None if tournament.over else -(tournament.schedule_id or 0) or tournament.place.channel_id,
        **dict(zip(("minute", "weekday"), tournament.typed or (None, None), strict=True)),
    }


async def game_opened(change: Transaction, event: Opened[TournamentGame]) -> None:
    """A game is dealt outside any transaction, so check that all its people are still in the tournament."""
    seated = {seat.user_id for seat in event.table.seats if seat.level is None}
    if not seated <= {*await tournaments.still_in(change.connection, event.occasion.tournament_id)}:
        raise Refused("tournament_changed")


async def game_ended(change: Transaction, event: Ended[TournamentGame]) -> None:
    old = await load(change.connection, event.occasion.tournament_id, lock=True)
    if old.state is State.RUNNING:
        bouts = tuple(
            bout._replace(done=True, score=FORMATS[old.terms.format].score(event.table, bout.seat))
            if (bout.leg, bout.table_number) == event.occasion.fixture[1:]
            else bout
            for bout in old.bouts
        )
        await save(change, old, replace(old, bouts=bouts))
