"""Hints: a good move, and a reason for it that is true of the position."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from bot.cpu.levels import Level, choose
from bot.cpu.reference import outlooks, waiting
from bot.game import deduction
from bot.game.cards import PASS, SEVEN, Card, Move
from bot.game.view import SeatView


class Hint(NamedTuple):
    move: Move
    #: Names the reason. The card and seat that it speaks of follow.
    reason: str
    card: Card | None = None
    seat: int | None = None


def hint(view: SeatView, level: Level) -> Hint:
    """The move that `level` would make. Asking twice gives the same answer."""
    return explain(view, choose(level, view, random.Random(0)))


def explain(view: SeatView, move: Move) -> Hint:
    """The most telling of the reasons that hold for a legal move."""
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
    if [other for other in view.legal_moves() if other is not PASS] == [move]:
        yield Hint(move, "only_card")
    if len(rest) == 1:
        (last,) = rest
        if len(layout.reaching(move).path_to(last)) == 1:
            yield Hint(move, "last_two", last)
    if far := [card for card in waiting(view) if card in behind]:
        yield Hint(move, "far_card", max(far, key=lambda card: len(layout.path_to(card))))
    if opened and rest.issuperset(opened):
        yield Hint(move, "own_chain", opened[0])
    for card in gates:
        if card.rank == SEVEN and move.rank != SEVEN:
            yield Hint(move, "keeps_seven", card)
    if gates and not opened and (stuck := _stuck_rival(view)) is not None:
        yield Hint(move, "keeps_blocked", gates[0], stuck)
    if not behind and not opened:
        yield Hint(move, "ends_row")
    if gates:
        yield Hint(move, "keeps_gate", gates[0])
    if mine := [card for card in behind if card in rest]:
        yield Hint(move, "opens_own", mine[0])
    yield Hint(move, "spares_others", kept[0]) if kept else Hint(move, "sheds")


def _stuck_rival(view: SeatView) -> int | None:
    """A rival whose passes prove that they hold none of the cards that fit now."""
    barred, ends = deduction.ruled_out(view), view.layout.open_cards() - view.hand
    passed = {turn.seat for turn in view.history if not turn.cards} - set(view.rules.side(view.seat, view.players))
    return None if view.rules.foul_limit else next((seat for seat in sorted(passed) if ends <= barred[seat]), None)
