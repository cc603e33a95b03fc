"""Gathering a table. Each function returns the table after a request, or raises Refused."""

import secrets
from collections.abc import Mapping
from dataclasses import replace

from bot.cpu.levels import Level
from bot.game.match import Match
from bot.game.round import Round
from bot.game.rules import MAX_SEATS, Value
from bot.tables.errors import Refused
from bot.tables.table import Caller, Ending, Seat, Table


def join(table: Table, caller: Caller) -> Table:
    _require_lobby(table)
    if table.find(caller.id) is not None:
        raise Refused("already_seated")
    return _seated(table, Seat(caller.id, caller.name))


def add_cpu(table: Table, caller: Caller, level: Level) -> Table:
    require_host(table, caller)
    return _seated(table, Seat(level=level))


def remove(table: Table, caller: Caller, who: int | Level) -> Table:
    """Remove a person by id, or the last CPU of a level."""
    require_host(table, caller)
    matches = [index for index, seat in enumerate(table.seats) if who in (seat.user_id, seat.level)]
    if not matches:
        raise Refused("already_gone")
    return vacate(table, matches[-1])


def leave(table: Table, caller: Caller) -> Table:
    _require_lobby(table)
    return vacate(table, table.seat_of(caller))


def vacate(table: Table, index: int) -> Table:
    """Free a seat. The host's role passes to whoever has waited longest; with nobody left, the lobby closes."""
    seats = table.seats[:index] + table.seats[index + 1 :]
    people = [seat.user_id for seat in seats if seat.user_id is not None]
    if not people:
        return close(table)
    return replace(table, seats=seats, host_id=table.host_id if table.host_id in people else people[0])


def close(table: Table) -> Table:
    return replace(table, ending=Ending.NEVER_DEALT)


def set_options(table: Table, caller: Caller, changes: Mapping[str, Value]) -> Table:
    require_host(table, caller)
    return replace(table, options=table.options.changed(changes))


def deal(table: Table, caller: Caller) -> Table:
    require_host(table, caller)
    players = len(table.seats)
    # Alone against CPUs, the person sits at the dealer's left.
    dealer = (table.seat_of(caller) - 1) % players if table.against_cpus else secrets.randbelow(players)
    return replace(begin(table, dealer), slot=None)


def begin(table: Table, dealer: int) -> Table:
    """Start the match, and deal its first round."""
    players = len(table.seats)
    table.options.check_seats(players)
    round_ = Round.deal(table.options.rules, players, dealer)
    return replace(table, match=Match.begin(table.options.match, players), round=round_, round_number=1)


def require_host(table: Table, caller: Caller) -> None:
    _require_lobby(table)
    if caller.id != table.host_id:
        raise Refused("not_host")


def _require_lobby(table: Table) -> None:
    if table.ending is Ending.NEVER_DEALT:
        raise Refused("lobby_closed")
    table.require_open()
    if not table.in_lobby:
        raise Refused("already_dealt")


def _seated(table: Table, seat: Seat) -> Table:
    if len(table.seats) >= MAX_SEATS:
        raise Refused("table_full")
    return replace(table, seats=(*table.seats, seat))
