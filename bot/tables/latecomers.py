"""People who come after the deal. Each takes a CPU's seat from the next round, or else is dealt into the rematch."""

from bot.errors import Refused
from bot.game.games.sevens import MAX_SEATS
from bot.tables import lobby
from bot.tables.stages import Guest
from bot.tables.table import Arrival, Caller, Table


def has_room(table: Table) -> bool:
    people = sum(seat.level is None for seat in table.seats) + len(table.latecomers)
    return table.occasion.seating == "lobby" and not table.ending and people < MAX_SEATS


def join(table: Table, caller: Caller) -> Table:
    """Take a seat in the lobby, or once the cards are dealt, queue for one."""
    if table.round is None or table.occasion.seating != "lobby":
        return lobby.join(table, caller)
    table.require_open()
    lobby.require_welcome(table, caller)
    guest = table.guest(caller.id) or Guest(caller.id)
    if guest.waiting:
        return table
    if not has_room(table):
        raise Refused("table_full")
    number = max((one.waiting or 0 for one in table.guests), default=0) + 1
    return lobby.with_guest(table, guest._replace(name=caller.name, waiting=number))


def withdraw(table: Table, caller: Caller) -> Table:
    if table.find(caller.id) is not None:
        raise Refused("already_seated")
    table.require_open()
    guest = table.guest(caller.id)
    return lobby.with_guest(table, guest._replace(waiting=None)) if guest else table


def next_in(table: Table) -> dict[int, Guest]:
    """By seat, the latecomers who take it if another round is dealt."""
    match = table.options.match
    last_round = match.round.scoring != "points" and table.play.round_number >= match.rounds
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
