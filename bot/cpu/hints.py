"""Hints: a good move, and a reason for it that is true of the position."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from bot.cpu import regional_reasons
from bot.cpu.levels import Level, choose
from bot.cpu.reference import outlooks, waiting
from bot.cpu.review import estimates
from bot.cpu.taught import solves
from bot.game import deduction
from bot.game.cards import PASS, Card, Move
from bot.game.round import Round
from bot.game.view import SeatView


class Hint(NamedTuple):
    move: Move
    #: The name of the reason. `card` and `seat` are what that reason refers to.
    reason: str
    card: Card | None = None
    seat: int | None = None


def hint(view: SeatView, level: Level) -> Hint:
    """The move that `level` would make. Asking twice gives the same answer."""
    if level is Level.EXPERT and len(view.legal_moves()) > 1 and not solves(view.rules, view.players):
        return explain(view, estimates(view)[0].move)  # so that a review never faults the move that a hint gave
    return explain(view, choose(level, view, random.Random(0)))


def explain(view: SeatView, move: Move) -> Hint:
    """A hint for a legal move, with the most useful of the reasons that are true of it."""
    if view.game.score_kind:
        return Hint(move, *regional_reasons.reason(view, move))
    if move is PASS:
        return Hint(move, "no_card" if view.legal_moves() == (PASS,) else "foul")
    return next(_reasons(view, move))


def _reasons(view: SeatView, move: Card) -> Iterator[Hint]:
    layout = view.layout
    rest = view.hand.difference(layout.path_to(move))
    behind = [card for line in layout.behind(move) for card in line]
    opened = sorted(layout.reaching(move).open_cards() - layout.open_cards())
    kept = sorted(rest & layout.open_cards())
    gates = [card for card in kept if any(side.given and not side.own for side in outlooks(view, card))]

    if not rest:
        yield Hint(move, "goes_out")
    if len(rest) == 1 and rest.issubset(opened):
        yield Hint(move, "last_two", min(rest))
    if [other for other in view.legal_moves() if other is not PASS] == [move]:
        yield Hint(move, "only_card")
    if far := [card for card in waiting(view) if card in behind]:
        yield Hint(move, "far_card", max(far, key=lambda card: len(layout.path_to(card))))
    if opened and rest.issuperset(opened):
        yield Hint(move, "own_chain", opened[0])
    for card in gates:
        if card.rank == layout.start_rank != move.rank:
            yield Hint(move, "keeps_seven", card)
    if gates and not opened and (stuck := _stuck_rival(view)) is not None:
        yield Hint(move, "keeps_blocked", gates[0], stuck)
    if not behind and not opened:
        yield Hint(move, "ends_side" if layout.reaching(move).open_in(move.suit) else "ends_row")
    if gates:
        yield Hint(move, "keeps_gate", gates[0])
    if mine := [card for card in behind if card in rest]:
        yield Hint(move, "opens_own", mine[0])
    yield Hint(move, "spares_others", kept[0]) if kept else Hint(move, "sheds")


def _stuck_rival(view: SeatView) -> int | None:
    """A rival who is provably stuck: they passed, with no fouls allowed, when all that fits now already fitted."""
    ours, ends = view.rules.side(view.seat, view.players), view.layout.open_cards()
    for turn, layout in zip(view.history, deduction.layouts(view), strict=True):
        if not turn.cards and turn.seat not in ours and not view.rules.foul_limit and ends <= layout.open_cards():
            return turn.seat
    return None


class Harm(NamedTuple):
    """What a move gave a rival, as seen with every hand face up."""

    #: The rival's card that the move made playable.
    card: Card
    #: The rival had nothing else to play.
    was_stuck: bool


def harm(position: Round, move: Move, rival: int) -> Harm | None:
    held, fitted = position.hands[rival], position.layout.open_cards()
    opened = held & position.play(move).layout.open_cards() - fitted
    return Harm(min(opened), held.isdisjoint(fitted)) if opened else None
