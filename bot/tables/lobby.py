"""The lobby, before the deal. Each function returns the table after a request, or raises Refused."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Final

from bot.cpu.levels import Level
from bot.cpu.rivals import first_of
from bot.errors import Refused
from bot.game.games.sevens import MAX_SEATS
from bot.game.match import Match
from bot.game.round import Round
from bot.game.rules import TEAM_SEATS, Value
from bot.tables.options import Options
from bot.tables.stages import Ending, Guest, Play
from bot.tables.table import Caller, Seat, Table

MOST_GUESTS: Final = 25


def join(table: Table, caller: Caller) -> Table:
    """Take a seat; in a rematch, the caller's previous seat. Accepting a challenge also deals it."""
    _require_lobby(table)
    challenge, guest = table.occasion.seating == "invitation", table.guest(caller.id)
    require_welcome(table, caller)
    table = _seated(table, Seat(caller.id, caller.name, usual_seat=guest.usual_seat if guest else None))
    return _dealt(table, secrets.randbelow(2)) if challenge else table


def require_welcome(table: Table, caller: Caller) -> None:
    """Raise Refused if the caller has a seat already, or may not have one."""
    challenge, guest = table.occasion.seating == "invitation", table.guest(caller.id)
    if table.find(caller.id) is not None:
        raise Refused("own_challenge" if challenge else "already_seated")
    if guest and guest.barred:
        raise Refused("removed")
    if table.invite_only and not guest and not any(one.role and one.user_id in caller.roles for one in table.guests):
        raise Refused("not_your_challenge" if challenge else "not_invited")


def decline(table: Table, caller: Caller) -> Table:
    """The person who was challenged says no, or the challenger takes it back."""
    _require_lobby(table)
    if caller.id == table.host_id:
        return close(table)
    if table.occasion.seating != "invitation" or not table.guest(caller.id):
        raise Refused("not_your_challenge")
    return close(table).with_stage(ending=Ending.DECLINED)


def invite(table: Table, caller: Caller, invited: Sequence[Guest]) -> Table:
    """Add people or roles to the guest list. Inviting someone who was removed lets them join again."""
    table = _as_host(table, caller)
    for guest in invited:
        known = table.guest(guest.user_id)
        table = with_guest(table, known._replace(barred=False) if known else guest)
    if sum(not guest.barred for guest in table.guests) > MOST_GUESTS:
        raise Refused("too_many_guests", limit=MOST_GUESTS)
    return table


def look_at_set_up(table: Table, caller: Caller) -> Table:
    """Only those who are seated have anything to change."""
    _require_lobby(table)
    if table.find(caller.id) is None:
        raise Refused("join_first")
    return _as_host(table, caller) if caller.id == table.host_id else table


def set_invite_only(table: Table, caller: Caller, invite_only: bool) -> Table:
    table = _as_host(table, caller)
    return replace(table, invite_only=invite_only)


def change_seat(table: Table, caller: Caller, index: int) -> Table:
    """Change places with whoever has that seat."""
    _require_lobby(table)
    own, seats = table.seat_of(caller), list(table.seats)
    if index >= len(seats):
        raise Refused("already_gone")
    seats[own], seats[index] = (
        replace(seats[index], usual_seat=seats[own].usual_seat),
        replace(seats[own], usual_seat=seats[index].usual_seat),
    )
    return replace(table, seats=tuple(seats))


def add_cpu(table: Table, caller: Caller, level: Level) -> Table:
    """Whoever may deal in the host's place may also make up the numbers."""
    table = table if stands_in_for_host(table, caller.id) else _as_host(table, caller)
    return _seated(table, Seat(level=level, rival=first_of(level, table.rivals)))


def remove(table: Table, caller: Caller, who: int | Level) -> Table:
    """Remove the last CPU of a level, or a person by id, who then cannot join again unless invited."""
    table = _as_host(table, caller)
    matches = [index for index, seat in enumerate(table.seats) if who in (seat.user_id, seat.level)]
    if not matches:
        raise Refused("already_gone")
    if not isinstance(who, Level) and who != caller.id:
        table = with_guest(table, Guest(who, barred=True))
    return vacate(table, matches[-1])


def leave(table: Table, caller: Caller) -> Table:
    _require_lobby(table)
    return vacate(table, table.seat_of(caller))


def vacate(table: Table, index: int) -> Table:
    """Free a seat. The host's role passes to the first person in seat order; with nobody left, the lobby closes."""
    seats = table.seats[:index] + table.seats[index + 1 :]
    people = [seat.user_id for seat in seats if seat.user_id is not None]
    if not people:
        return close(table)
    table = table.with_stage(anyone_deals=table.lobby.anyone_deals and len(people) > 1 and table.host_id in people)
    return replace(table, seats=seats, host_id=table.host_id if table.host_id in people else people[0])


def close(table: Table) -> Table:
    return table.with_stage(ending=Ending.NEVER_DEALT, guests=())


def set_options(table: Table, caller: Caller, changes: Mapping[str, Value]) -> Table:
    table = _as_host(table, caller)
    optional = table.lobby.teams_optional and "teams" not in changes
    return _with_options(table, table.options.changed(changes), teams_optional=optional)


def _with_options(table: Table, options: Options, *, teams_optional: bool) -> Table:
    if len(table.seats) > options.rules.seats[-1]:
        raise Refused("needs_fewer_seats", game=options.rules.game, most=options.rules.seats[-1])
    return replace(table, options=options).with_stage(teams_optional=teams_optional)


def same_as(table: Table, caller: Caller, previous: Table) -> Table:
    """Take the rules of the game that was last played here, and invite its people."""
    guests = [Guest(seat.user_id, seat.name) for seat in previous.seats if seat.user_id and seat.user_id != caller.id]
    table = invite(table, caller, [guest for guest in guests if table.guest(guest.user_id) is None])
    return _with_options(table, previous.options, teams_optional=True)


def deal(table: Table, caller: Caller) -> Table:
    if table.awaits_host and caller.id != table.host_id and table.find(caller.id) is not None:
        raise Refused("host_deals", due=round(table.due_at or 0))
    if not stands_in_for_host(table, caller.id):
        require_host(table, caller)
    players = len(table.seats)
    if table.lobby.teams_optional and table.options.rules.teams and players not in TEAM_SEATS:
        table = replace(table, options=table.options.changed({"teams": False}))
    # Alone against CPUs, the person sits at the dealer's left.
    dealer = (table.seat_of(caller) - 1) % players if table.against_cpus else secrets.randbelow(players)
    return _dealt(table, dealer)


def _dealt(table: Table, dealer: int) -> Table:
    absent = tuple(guest for guest in table.guests if table.find(guest.user_id) is None)
    # A rematch keeps its slot, so that a late press of Rematch finds this game and opens no other.
    return replace(begin(table, dealer).with_stage(guests=absent), slot=table.slot if table.first_game else None)


def move_to_thread(table: Table, _caller: Caller, thread_id: int | None) -> Table:
    """Move a table into the thread that was made for it. If `thread_id` is None, it stays in its channel."""
    if not table.place.threaded:
        return table
    if thread_id is None:
        return table.with_place(threaded=False)
    return table.with_place(threaded=False, channel_id=thread_id, parent_id=table.place.channel_id)


def begin(table: Table, dealer: int) -> Table:
    """Start the match, and deal its first round."""
    players = len(table.seats)
    table.options.check_seats(players)
    round_ = Round.deal(table.options.rules, players, dealer)
    if players == 2 and table.lobby.opener not in (None, round_.turn):
        # The wrong seat would open. Swapping hands is as fair as a reshuffle, and works where a card decides too.
        round_ = Round.begin(round_.rules, 1 - dealer, round_.dealt[::-1])
    return replace(table, stage=Play.begin(Match.begin(table.options.match, players), round_))


def require_host(table: Table, caller: Caller) -> None:
    _require_lobby(table)
    if caller.id != table.host_id:
        raise Refused("not_host")


def stands_in_for_host(table: Table, user_id: int) -> bool:
    return table.in_lobby and table.lobby.anyone_deals and user_id != table.host_id and table.find(user_id) is not None


def expire(table: Table) -> Table:
    return table.with_stage(anyone_deals=True) if table.awaits_host else close(table)


def _as_host(table: Table, caller: Caller) -> Table:
    """Require the host of an ordinary lobby, who is then no longer idle. A challenge cannot be changed."""
    require_host(table, caller)
    if table.occasion.seating != "lobby":
        raise Refused("bad_button")
    return table.with_stage(anyone_deals=False)


def with_guest(table: Table, guest: Guest) -> Table:
    others = [one for one in table.guests if one.user_id != guest.user_id]
    return table.with_stage(guests=tuple(sorted([*others, guest])))


def _require_lobby(table: Table) -> None:
    if table.ending and table.round is None:
        raise Refused("lobby_closed" if table.occasion.seating == "lobby" else "challenge_closed")
    table.require_open()
    if not table.in_lobby:
        raise Refused("already_dealt")


def _seated(table: Table, seat: Seat) -> Table:
    if len(table.seats) >= table.options.rules.seats[-1]:
        raise Refused("table_full", most=table.options.rules.seats[-1])
    usual = [MAX_SEATS if one.usual_seat is None else one.usual_seat for one in (*table.seats, seat)]
    index = next((at for at, other in enumerate(usual) if other > usual[-1]), len(table.seats))
    return replace(table, seats=(*table.seats[:index], seat, *table.seats[index:]))
