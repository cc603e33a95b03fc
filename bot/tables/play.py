"""A game in progress. Each function returns the table after a request, or raises Refused."""

import random
from dataclasses import replace
from typing import Final, cast

from bot.cpu.levels import Level, choose
from bot.errors import Reason, Refused
from bot.events import Question
from bot.game import scoring
from bot.game.cards import PASS, Move
from bot.game.round import Round
from bot.game.turns import Ask, IllegalMove, Turn
from bot.game.view import SeatView
from bot.tables import latecomers, leaving, lobby
from bot.tables.helped import Help
from bot.tables.leaving import return_if_away
from bot.tables.stages import Ending
from bot.tables.table import Caller, Position, Table

#: The level that plays for a person who is late or gone.
STAND_IN_LEVEL: Final = Level.NORMAL
TIMEOUTS_BEFORE_TAKEOVER: Final = 2


def move(
    table: Table, caller: Caller, seat: int, position: Position, move: Move, foul_agreed: bool
) -> Table | Question:
    """Play a person's move. `seat` and `position` are what the tapped hand message was showing."""
    if table.find(caller.id) != seat:
        raise Refused("not_your_hand")
    table.require_open()
    if position != table.position:
        if move is PASS and _passed_unasked(table, seat, position):
            return table
        raise Refused("stale")
    try:
        turn = table.play.round.view(seat).check(move)
    except IllegalMove as error:
        raise Refused(cast(Reason, error.code), rank=table.play.round.layout.start_face) from error
    if move in table.play.tried:
        raise Refused("tried_already")
    if turn.foul and not foul_agreed:
        return Question.FOUL
    taps = tuple(position.moves if index == seat else tap for index, tap in enumerate(table.play.taps))
    table = table.with_seat(seat, timeouts=0) if table.seats[seat].timeouts else table
    own_moves = tuple(count + (index == seat) for index, count in enumerate(table.play.own_moves))
    return after(table.with_stage(taps=taps, own_moves=own_moves), move)


def _passed_unasked(table: Table, seat: int, position: Position) -> bool:
    """Whether the table made a seat's forced pass, which a tap can miss by an instant."""
    at = position.moves
    if position.round != table.position.round or not table.play.taps[seat] < at < table.position.moves:
        return False
    return table.play.round.history[at] == Turn(seat, ()) and at not in table.play.unchosen


def follow(table: Table, caller: Caller) -> Table:
    """Move an open game that has no board to the channel where its player has just opened it."""
    return table if table.occasion.has_board or table.ending else table.with_place(channel_id=caller.channel_id)


def finish(table: Table, caller: Caller) -> Table:
    """Have the rest played out, once no choice can change the result."""
    table.seat_of(caller)
    table.require_open()
    if not table.play.decided:
        raise Refused("not_decided")
    return table.with_stage(finishing=True)


def automatic(table: Table, view: SeatView) -> Move | None:
    """The move to make for a person who is present, if auto-pass, auto-play or Finish calls for one."""
    wishes = table.seats[view.seat].preferences
    auto_pass = (table.options.auto_pass or wishes.auto_pass) and table.passes_can_be_automatic
    if not (table.play.finishing or auto_pass or wishes.auto_play):
        return None
    legal = view.legal_moves()
    wanted = {Ask.PASS: auto_pass, Ask.LAY: wishes.auto_play}.get(view.asked) and len(legal) == 1
    return legal[0] if wanted or table.play.finishing else None


def after(table: Table, move: Move) -> Table:
    """The table once the seat to move has made a legal move."""
    match, round_ = table.play.match, table.play.round.play(move)
    if round_.winner is None:
        return table.with_stage(round=round_)
    scores, match = match.round_scores(round_), match.counting(round_)
    won_away = [seat.away and index in scoring.winners(round_) for index, seat in enumerate(table.seats)]
    seats = tuple(
        replace(seat, last_score=score, rounds_won_away=seat.rounds_won_away + won)
        for seat, score, won in zip(table.seats, scores, won_away, strict=True)
    )
    table = replace(table, seats=seats).with_stage(round=round_, match=match)
    return _played_out(table.with_stage(ending=Ending.PLAYED)) if match.over or table.occasion.one_round else table


def _played_out(table: Table) -> Table:
    """Whoever let a CPU play for them counts as away. If anyone forfeits, the score sheet says who takes the pot."""
    for index, seat in enumerate(table.seats):
        if table.clocked and seat.present and not table.has_played(index):
            table = table.with_seat(index, away=True)
    match, round_ = table.play.match, table.play.round
    return table if any(seat.forfeits for seat in table.seats) else table.with_stage(match=match.settled(round_))


def stand_in(table: Table, move: Move) -> Table:
    """Like `after`, for a move made on a person's behalf. It is noted so that the coach does not judge them on it."""
    return after(table.with_stage(unchosen=(*table.play.unchosen, table.position.moves)), move)


def next_round(table: Table, caller: Caller, finished: int) -> Table:
    """Mark the caller ready for the round after number `finished`. It is dealt once everyone present is ready."""
    table = return_if_away(table, caller)
    table.require_open()
    if table.seats[table.seat_of(caller)].away:
        raise Refused("you_left")
    if not table.between_rounds or table.play.round_number != finished:
        return table
    table = table.with_seat(table.seat_of(caller), ready=True)
    return _deal_next(table) if all(seat.ready for seat in table.seats if seat.present) else table


def _deal_next(table: Table) -> Table:
    table = latecomers.seat_them(table)
    last, seats = table.play.round, tuple(replace(seat, ready=False, wants_end=False) for seat in table.seats)
    return replace(table, seats=seats).with_stage(
        round=Round.deal(last.rules, last.players, table.play.match.next_dealer(last)),
        round_number=table.play.round_number + 1,
        taps=(-1,) * last.players,
        unchosen=(),
        helped=(*table.play.helped, *(Help(table.play.round_number, at) for at in table.play.unchosen)),
    )


def expire(table: Table) -> Table:
    """What the table does by itself when its deadline passes."""
    if table.in_lobby:
        return lobby.expire(table)
    if table.play.reopened:
        return leaving.annul(table)
    if table.turn is None:
        return _deal_next(table)
    if table.passes_by_itself:
        return after(table, PASS)
    index, timeouts = table.turn, table.seats[table.turn].timeouts + 1
    table = table.with_seat(index, timeouts=timeouts)
    if not table.clocked:
        return leaving.hand_over(table, index, quit_=True)
    if timeouts >= TIMEOUTS_BEFORE_TAKEOVER and leaving.can_claim(table, index):
        return table.with_stage(ending=Ending.CLAIMED)  # they were keeping nobody waiting
    if timeouts >= TIMEOUTS_BEFORE_TAKEOVER:
        return leaving.hand_over(table, index, quit_=False)
    return stand_in(table, choose(STAND_IN_LEVEL, table.play.round.view(), random.SystemRandom()))


def take_hint(table: Table, caller: Caller, moves: int | None = None) -> Table:
    """Mark the game as hinted, which forfeits any gain in rating. A hint is free if only one move is legal."""
    index = table.seat_of(caller)
    table.require_open()
    if not hints_allowed(table):
        raise Refused("no_hints")
    if moves not in (None, table.position.moves):
        raise Refused("stale")
    if table.turn != index:
        raise Refused("not_your_turn")
    return table.with_stage(hinted=True) if len(table.play.round.legal_moves()) > 1 else table


def note_hint(table: Table, given: Help) -> Table:
    """Remember a hint that was given without the expert, who may disagree with it in a review."""
    table.require_open()
    if table.position != (given.round_number, given.at):
        raise Refused("stale")
    return table if given in table.play.helped else table.with_stage(helped=(*table.play.helped, given))


def hints_allowed(table: Table) -> bool:
    return table.occasion.gives_hints and table.against_cpus
