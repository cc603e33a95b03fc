"""People who come after the deal. Each takes a CPU's seat from the next round, or else is dealt into the rematch."""

from contextlib import suppress
from typing import Final

from bot.errors import Refused
from bot.tables import lobby
from bot.tables.stages import Guest
from bot.tables.store import admit
from bot.tables.table import Arrival, Caller, Table
from db.storage.engine import Connection

#: A place in the queue lasts this many seconds, or for this many turns of a clock, which is about a round.
_PATIENCE: Final = 3600
_TURNS: Final = 60


def has_room(table: Table) -> bool:
    people = sum(seat.level is None for seat in table.seats) + len(table.latecomers)
    return table.occasion.seating == "lobby" and not table.ending and people < table.options.rules.seats[-1]


def join(table: Table, caller: Caller, now: float) -> Table:
    """Take a seat in the lobby, or once the cards are dealt, queue for one."""
    if table.round is None or table.occasion.seating != "lobby":
        return lobby.join(table, caller)
    table.require_open()
    lobby.require_welcome(table, caller)
    if not (waits(table, caller.id) or has_room(table)):
        raise Refused("table_full", most=table.options.rules.seats[-1])
    guest = table.guest(caller.id) or Guest(caller.id)
    return lobby.with_guest(table, guest._replace(name=caller.name, queued_at=guest.queued_at or now))


def waits(table: Table, user_id: int) -> bool:
    return any(guest.queued_at and guest.user_id == user_id for guest in table.guests)


def withdraw(table: Table, user_id: int) -> Table:
    guest = table.guest(user_id)
    return lobby.with_guest(table, guest._replace(queued_at=None)) if guest and not table.ending else table


async def still_coming(connection: Connection, table: Table, now: float) -> list[Guest]:
    """The latecomers who may be given a seat unasked. Someone who queued long ago may have gone, and would lose."""
    patience, coming = max(_PATIENCE, _TURNS * table.options.clock * table.clocked), []
    for guest in table.latecomers:
        with suppress(Refused):
            await admit(connection, table, guest.user_id)
            coming += [guest] * (now < (guest.queued_at or 0) + patience)
    return coming


async def without_lapsed(connection: Connection, table: Table, now: float) -> Table:
    """Call this before the next round can be dealt."""
    coming = await still_coming(connection, table, now)
    for guest in table.latecomers if next_in(table) else ():
        table = table if guest in coming else withdraw(table, guest.user_id)
    return table


def next_in(table: Table) -> dict[int, Guest]:
    """By seat, the latecomers who take it if another round is dealt."""
    match = table.options.match
    last_round = not match.goal and table.play.round_number >= match.rounds
    # A pot that builds up goes by the rounds that the CPU won too, so no share of it would be the latecomer's own.
    if table.ending or last_round or match.pot == "match":
        return {}
    cpus = [index for index, seat in enumerate(table.seats) if seat.level]
    return dict(zip(reversed(cpus), table.latecomers, strict=False))


def seat_them(table: Table) -> Table:
    """Call this between two rounds."""
    match, cast = table.play.match, table.rivals
    for index, guest in next_in(table).items():
        arrival = Arrival(str(cast[index]), match.rounds_played, match.totals, match.rounds_won)
        person = {"user_id": guest.user_id, "name": guest.name, "arrival": arrival}
        table = table.with_seat(index, level=None, rival=None, last_score=None, **person)
        table = table.with_stage(guests=tuple(one for one in table.guests if one != guest))
    return table
