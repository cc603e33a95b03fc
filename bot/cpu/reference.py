"""The reference player's measure of a move, which `normal` and `hard` are built on."""

import math
from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from bot.game.cards import PASS, Card, Move, Suit, pips
from bot.game.turns import Phase
from bot.game.view import SeatView

#: What each missing card adds to the appeal of a gift, on the scale of merit.
GIFT_STEP: Final = 4
#: What being rid of the joker adds.
JOKER_RIDDANCE: Final = 8
#: What each start of a row that is held adds, in the choice of their rank.
_HELD_START: Final = 4
#: With the tunnel, what each card counts for that turning the row round would take out of the way.
TURNING_STEP: Final = 4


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
    """How good laying `card` looks. Under the classic rules this is exactly the reference player's score."""
    path = view.layout.path_to(card) if view.rules.runs else (card,)
    value = sum(side.merit for side in outlooks(view, path[0]))
    if view.rules.tunnel and not view.layout.inward(card.suit):
        value -= TURNING_STEP * _turning(view, card)  # each card brings its side nearer to complete
    if len(path) == 1:
        return value
    # A run spends spare moves, which are what keep gates shut. It pays only once nothing is left to wait for.
    (beyond,) = outlooks(view, card)
    hurry = not waiting(view) and (beyond.own or not beyond.given)
    return value + (len(path) - 1) * (1 if hurry else -2)


def _turning(view: SeatView, card: Card) -> int:
    """How many more cards would come before the player's last one on the row's other side, if that side turned."""
    layout = view.layout
    down, up = layout.behind(Card(card.suit, layout.start_rank))
    held = [other in view.hand for other in (down if card in up else up) if not layout.has(other)]
    return outlook(held[::-1]).needed - outlook(held).needed


def _choice_of_start(view: SeatView, card: Card) -> int:
    """How well it suits a hand that rows start at this rank: its own cards near them, and the others' far out."""
    starts = [Card(suit, card.rank) for suit in Suit]
    sides = [side for start in starts for side in outlooks(view, start)]
    return sum(side.given - side.needed for side in sides) + _HELD_START * len(view.hand.intersection(starts))


def missing_before(view: SeatView, card: Card) -> int:
    """How many cards between `card` and its seven are neither laid nor held."""
    row, ends = view.layout.row(card.suit), sorted((view.layout.place(card), view.layout.centre))
    return sum(not view.layout.has(other) and other not in view.hand for other in row[ends[0] + 1 : ends[1]])


def discard_cost(view: SeatView, card: Card) -> int:
    """The pips of `card`, and of the held cards that putting it face down would kill."""
    return pips([card, *(other for line in view.layout.behind(card) for other in line if other in view.hand)])


def appeal(view: SeatView, card: Card) -> int:
    """How good a legal card looks, as whatever is asked now: a lay, a gift or a discard."""
    if view.phase is Phase.GIVE:
        # Between equals, the card whose seven is missing too has further to go.
        seven = Card(card.suit, view.layout.start_rank)
        return GIFT_STEP * missing_before(view, card) + (not view.layout.has(seven) and seven not in view.hand)
    if view.game.has_discards and not view.fitting:
        return -discard_cost(view, card)
    if view.layout.undecided:
        return merit(view, card) + _choice_of_start(view, card)
    return merit(view, card) + (JOKER_RIDDANCE if view.has_joker and card not in view.fitting else 0)


def best_looking(view: SeatView) -> tuple[Move, ...]:
    """The cards of most appeal, or the pass when there is no other move."""
    merits = {move: appeal(view, move) for move in view.legal_moves() if move is not PASS}
    best = max(merits.values(), default=0)
    return tuple(card for card, value in merits.items() if value == best) or (PASS,)


def natural_first(view: SeatView, moves: Iterable[Move]) -> list[Move]:
    """By appeal, with a pass last."""
    return sorted(moves, key=lambda move: math.inf if move is PASS else -appeal(view, move))


def cards_if_any(moves: Sequence[Move]) -> list[Move]:
    """The cards among these equally good moves, or the pass if there is no card."""
    return [move for move in moves if move is not PASS] or list(moves)


def waiting(view: SeatView) -> list[Card]:
    """The held cards that cannot be reached until someone else plays."""
    return [card for card in sorted(view.hand) if not view.hand.issuperset(view.layout.path_to(card))]
