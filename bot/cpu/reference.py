"""The reference player's measure of a move, which `normal` and `hard` are built on."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.game.cards import PASS, Card, Move
from bot.game.view import SeatView


class Outlook(NamedTuple):
    """What lies behind a card, along one direction of its row."""

    #: The player's own cards.
    own: int
    #: Other players' cards that stand before the player's farthest one.
    needed: int
    #: Cards beyond the player's farthest one, which only help the others.
    given: int

    @property
    def merit(self) -> int:
        return 2 * self.needed - 2 * self.given + self.own


def outlook(held: Sequence[bool]) -> Outlook:
    """Sum up a line of cards, given whether the player holds each, nearest first."""
    own = sum(held)
    reach = max((step for step, mine in enumerate(held, 1) if mine), default=0)
    return Outlook(own, reach - own, len(held) - reach)


def outlooks(view: SeatView, card: Card) -> list[Outlook]:
    return [outlook([other in view.hand for other in line]) for line in view.layout.behind(card)]


def merit(view: SeatView, card: Card) -> int:
    """How good laying `card` looks. Without runs this is exactly the reference player's score."""
    path = view.layout.path_to(card)
    value = sum(side.merit for side in outlooks(view, path[0]))
    if len(path) == 1:
        return value
    # A run spends spare moves, which are what keep gates shut. It pays only once nothing is left to wait for.
    (beyond,) = outlooks(view, card)
    hurry = not waiting(view) and (beyond.own or not beyond.given)
    return value + (len(path) - 1) * (1 if hurry else -2)


def best_looking(view: SeatView) -> tuple[Move, ...]:
    """The cards of highest merit, or the pass when no card fits."""
    merits = {move: merit(view, move) for move in view.legal_moves() if move is not PASS}
    best = max(merits.values(), default=0)
    return tuple(card for card, value in merits.items() if value == best) or (PASS,)


def waiting(view: SeatView) -> list[Card]:
    """The held cards that cannot be reached until someone else plays."""
    return [card for card in sorted(view.hand) if not view.hand.issuperset(view.layout.path_to(card))]
