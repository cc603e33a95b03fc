"""Ending a game early: leaving, resigning, agreeing, claiming. Each returns the new table, or raises Refused."""

from dataclasses import replace

from bot.errors import Refused
from bot.events import Question
from bot.tables import lobby
from bot.tables.stages import FEW_MOVES, Ending
from bot.tables.table import Caller, Table


def return_if_away(table: Table, caller: Caller) -> Table:
    """Give the caller back a seat that they lost by timing out. Someone who quit must use `come_back`."""
    seat = table.seats[table.seat_of(caller)]
    return come_back(table, caller) if seat.away and not seat.quit and not table.ending else table


def come_back(table: Table, caller: Caller) -> Table:
    table.require_open()
    index = table.seat_of(caller)
    return table.with_seat(index, away=False, timeouts=0) if table.seats[index].away else table


def leave(table: Table, caller: Caller) -> Table:
    """Leave the lobby or resign. If everyone else has voted to end the game, this counts as the last vote."""
    table.require_open()
    index = table.seat_of(caller)
    if table.in_lobby:
        return lobby.vacate(table, index)
    others = [seat for seat in table.seats if seat.present and seat.user_id != caller.id]
    if others and all(seat.wants_end for seat in others) and not table.seats[index].quit:
        return vote_to_end(table, caller)
    return hand_over(table, index, quit_=True)


def leave_unless_won(table: Table, caller: Caller) -> Table | Question:
    """Leave, unless that would throw away a win that is there to be claimed, or a place already earned."""
    index = table.seat_of(caller)
    if can_claim(table, index) or (table.turn is not None and not table.play.round.cards_left[index]):
        return Question.RESIGN
    return leave(table, caller)


def hand_over(table: Table, index: int, *, quit_: bool) -> Table:
    """Mark a person away, so that a CPU plays for them. With no person left, the game is over."""
    table = table.with_seat(index, away=True, quit=quit_ or table.seats[index].quit, wants_end=False)
    if not any(seat.present for seat in table.seats):
        return table.with_stage(ending=Ending.FORFEITED)
    if sum(seat.present for seat in table.seats) == 1:
        # The last person can neither see nor withdraw a vote to end, so clear it in case someone returns.
        return replace(table, seats=tuple(replace(seat, wants_end=False) for seat in table.seats))
    return _stopped_if_agreed(table)


def end(table: Table, caller: Caller) -> Table | Question:
    """Close a lobby, or vote to end a game. Alone, confirm first if the game counts."""
    table.require_open()
    if table.in_lobby:
        lobby.require_host(table, caller)
        return lobby.close(table)
    if table.find(caller.id) is not None and (alone(table, caller.id) or began_alone(table)):
        return Question.RESIGN if table.occasion.counts else stop(table)
    return vote_to_end(table, caller)


def alone(table: Table, user_id: int | None) -> bool:
    return not any(seat.present and seat.user_id != user_id for seat in table.seats)


def began_alone(table: Table) -> bool:
    """Whether one person was dealt in with CPUs. A friend who joins cannot then end their game without a result."""
    return sum(not (seat.level or seat.arrival) for seat in table.seats) == 1


def left_alone(table: Table, index: int) -> bool:
    """Whether all other people, including a rival who was there from the deal, have quit and not just timed out."""
    if table.ending or table.round is None or table.seats[index].forfeits:
        return False
    others = {at: seat for at, seat in enumerate(table.seats) if seat.level is None and at != index}
    rivals = set(others).difference(table.options.rules.side(index, len(table.seats)))
    return any(not others[at].arrival for at in rivals) and all(seat.quit and seat.away for seat in others.values())


def can_claim(table: Table, index: int) -> bool:
    return left_alone(table, index) and table.has_played(index)


def claim(table: Table, caller: Caller) -> Table:
    table.require_open()
    if not can_claim(table, table.seat_of(caller)):
        raise Refused("cannot_claim", count=FEW_MOVES)
    return table.with_stage(ending=Ending.CLAIMED)


def vote_to_end(table: Table, caller: Caller) -> Table:
    table.require_open()
    table = return_if_away(table, caller)
    if alone(table, caller.id):
        raise Refused("nobody_to_agree")
    if began_alone(table):
        raise Refused("began_alone")
    if table.seats[table.seat_of(caller)].away:
        raise Refused("you_left")
    return _stopped_if_agreed(table.with_seat(table.seat_of(caller), wants_end=True))


def withdraw_vote(table: Table, caller: Caller) -> Table:
    table.require_open()
    return table.with_seat(table.seat_of(caller), wants_end=False)


def _stopped_if_agreed(table: Table) -> Table:
    votes = [seat.wants_end for seat in table.seats if seat.present]
    return stop(table) if len(votes) > 1 and all(votes) else table


def stop(table: Table) -> Table:
    """End the game with no result, except for those who had already forfeited it."""
    if table.ending:
        return table
    return lobby.close(table) if table.in_lobby else table.with_stage(ending=Ending.STOPPED)


def annul(table: Table) -> Table:
    """End the game with no result for anyone, not even those who had left it."""
    if table.ending:
        return table
    return stop(replace(table, seats=tuple(replace(seat, away=False, quit=False) for seat in table.seats)))
