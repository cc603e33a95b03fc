"""Every kind of reason, as a claim about one legal move. Each is decided from the mover's view, so none can peek.

A claim returns what can be said, or None if it is false of the move. It must hold wherever its sentence would, since
`bot.cpu.reasons` also asks it of the moves that were not chosen.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Final, NamedTuple

from bot.cpu.reference import discard_cost
from bot.game import deduction
from bot.game.cards import PASS, SEVEN, Card, Hand, Move, Suit, pips
from bot.game.layout import Layout
from bot.game.turns import Act
from bot.game.view import SeatView


class Reason(NamedTuple):
    #: The sentence's key. `card` and `seat` are what it refers to.
    name: str
    card: Card | None = None
    seat: int | None = None


class Option:
    """A legal move, and what its player can tell of the position after it."""

    def __init__(self, view: SeatView, move: Move) -> None:
        self.view, self.turn = view, view.check(move)
        #: The card that names the move, if the move lays it, gives it or puts it face down.
        self.card = None if move is PASS else move
        self.after = view.layout.adding(self.turn.cards)
        self.rest = view.hand.difference(self.turn.cards, [self.card])
        self.keeps_joker = view.has_joker and not self.turn.joker
        #: Whether another player may have the joker after the move, and so may skip any one card.
        self.joker_about = view.joker_in_play and not self.keeps_joker
        self.opened = self.after.open_cards().difference(() if view.layout.undecided else view.layout.open_cards())
        #: The player's cards that fitted, and still do.
        self.kept = frozenset() if view.layout.undecided else self.rest & view.fitting & self.after.open_cards()

    @cached_property
    def behind(self) -> list[Card]:
        """The player's cards that the move leads to, the farthest first."""
        path_to = self.view.layout.path_to
        cards = (card for card in sorted(self.rest - self.view.killed) if self.card in path_to(card))
        return sorted(cards, key=lambda card: -len(path_to(card)))

    @cached_property
    def theirs(self) -> Hand:
        """The live cards that are sure to be in other hands: none, once another player has put one face down."""
        view = self.view
        return frozenset() if sum(view.face_down) > len(view.discards) else deduction.unseen(view) - view.killed

    @cached_property
    def gates(self) -> list[Card]:
        """The kept cards that hold up other players' cards, those that hold up most first."""
        if self.joker_about:
            return []
        stuck = self.theirs - _layable(self.after, self.theirs, {card.suit for card in self.kept})
        held_up = {card: _waiting_for(card, self.after, stuck) for card in sorted(self.kept)}
        return sorted(filter(held_up.get, held_up), key=lambda card: -held_up[card])


Claim = Callable[[Option], Reason | None]


def _layable(layout: Layout, cards: Hand, suits: Iterable[Suit]) -> set[Card]:
    """Those of `cards` that can be laid with no other card's help. Every order is tried, since a row may turn round."""
    found: set[Card] = set()
    for suit in suits:
        layouts = {layout}
        while steps := [(one, card) for one in layouts for card in one.open_in(suit) if card in cards]:
            found.update(card for _, card in steps)
            layouts = {one.adding([card]) for one, card in steps}
    return found


def _waiting_for(card: Card, layout: Layout, cards: Hand) -> int:
    return sum(other.suit is card.suit and card in layout.path_to(other) for other in cards)


def _about(name: str, cards: Iterable[Card], seat: int | None = None) -> Reason | None:
    return next((Reason(name, card, seat) for card in cards), None)


def _leads(option: Option, cards: Hand, measure: Callable[[Card], int]) -> bool:
    """Whether the move's card is one of several `cards`, and measures more than each of the others."""
    card = option.card
    if card is None or card not in cards or len(cards) < 2:
        return False
    return measure(card) > max(map(measure, cards - {card}))


def _no_choice(option: Option) -> Reason | None:
    if option.card or option.view.fitting or option.view.joker_moves:
        return None
    return Reason("bursts" if option.turn.kind is Act.BURST else "no_card")


def _goes_out(option: Option) -> Reason | None:
    if option.rest or option.keeps_joker:
        return None
    view = option.view
    if view.rules.score_kind == "places":
        return Reason("takes_place")
    return Reason("last_card" if view.game.has_discards else "goes_out")


def _sheds_joker(option: Option) -> Reason | None:
    return Reason("sheds_joker") if option.card and option.turn.joker else None


def _last_two(option: Option) -> Reason | None:
    one_left = option.card and len(option.rest) == 1 and not option.keeps_joker
    return _about("last_two", option.rest & option.after.open_cards()) if one_left else None


def _only_card(option: Option) -> Reason | None:
    if set(option.view.legal_moves()) - {PASS} != {option.card}:
        return None
    return Reason("only_gift" if option.turn.kind is Act.GIVE else "only_card")


def _goes_again(option: Option) -> Reason | None:
    again = option.view.game.earns_another_move(option.turn)
    return _about("goes_again", sorted(option.kept)) if again else None


def _turns_row(option: Option) -> Reason | None:
    if not option.card or option.view.layout.inward(option.card.suit):
        return None
    return _about("turns_row", option.opened.intersection(option.after.inward(option.card.suit)))


def _nearest_start(option: Option) -> Reason | None:
    view, place = option.view, option.view.layout.place
    if not (view.layout.undecided and option.card):
        return None
    distances = {card: sum(abs(place(other) - place(card)) for other in view.hand) for card in view.hand}
    return Reason("nearest_start") if distances[option.card] == min(distances.values()) else None


def _long_suit(option: Option) -> Reason | None:
    view = option.view
    must_open = all(move is not PASS and move.rank == view.layout.start_rank for move in view.legal_moves())
    longest = must_open and _leads(option, view.fitting, lambda card: sum(one.suit is card.suit for one in view.hand))
    return Reason("long_suit") if longest else None


def _keeps_blocked(option: Option) -> Reason | None:
    """A rival is provably stuck if they passed, where that shows that nothing fitted, on all the present ends."""
    view = option.view
    if option.opened or not option.gates or view.rules.choice_limit or view.game.pass_limit or view.game.has_gifts:
        return None
    ours, ends = view.rules.side(view.seat, view.players), view.layout.open_cards()
    for turn, layout in zip(view.history, deduction.layouts(view), strict=True):
        if turn.kind is Act.PASS and turn.seat not in ours and ends <= layout.open_cards():
            return Reason("keeps_blocked", option.gates[0], turn.seat)
    return None


def _far_card(option: Option) -> Reason | None:
    alone = _layable(option.after, option.rest, {card.suit for card in option.behind})
    return _about("far_card", (card for card in option.behind if card not in alone))


def _own_chain(option: Option) -> Reason | None:
    return (
        _about("own_chain", sorted(option.opened)) if option.opened <= option.rest and not option.joker_about else None
    )


def _keeps_seven(option: Option) -> Reason | None:
    return _about("keeps_seven", (card for card in option.gates if card.rank == option.after.start_rank))


def _keeps_middle(option: Option) -> Reason | None:
    middle = (6, 7, 8) if option.after.start_rank == SEVEN and 6 in option.after.pack.ranks else ()
    return _about("keeps_middle", (card for card in option.gates if card.rank in middle))


def _opens_nothing(option: Option) -> Reason | None:
    if not option.opened <= option.rest or (option.opened and option.joker_about):
        return None
    if option.opened or not option.card:
        return Reason("opens_nothing")
    return Reason("ends_side" if option.after.open_in(option.card.suit) else "ends_row")


def _keeps_gate(option: Option) -> Reason | None:
    return _about("keeps_gate", option.gates)


def _frees_fewest(option: Option) -> Reason | None:
    view = option.view
    fewest = _leads(option, view.fitting, lambda card: -_waiting_for(card, view.layout, option.theirs))
    return Reason("frees_fewest") if fewest else None


def _opens_own(option: Option) -> Reason | None:
    return _about("opens_own", reversed(option.behind))


def _most_pips(option: Option) -> Reason | None:
    most = option.view.rules.score_kind == "pips" and _leads(option, option.view.fitting, lambda card: pips([card]))
    return Reason("most_pips") if most else None


def _saves_card(option: Option) -> Reason | None:
    return _about("saves_card", sorted(option.kept))


def _before(option: Option) -> tuple[Card, ...]:
    """The cards that must be laid before the one that is given or put face down."""
    return option.view.layout.path_to(option.card)[:-1] if option.card else ()


def _gift_farthest(option: Option) -> Reason | None:
    view = option.view
    farthest = _leads(option, view.hand, lambda card: len(set(view.layout.path_to(card)) - view.hand))
    return Reason("gift_farthest") if farthest else None


def _gift_behind_own(option: Option) -> Reason | None:
    return _about("gift_behind_own", (card for card in _before(option) if card in option.rest), option.view.receiver)


def _gift_waits(option: Option) -> Reason | None:
    return _about("gift_waits", (card for card in _before(option) if card not in option.rest))


def _only_discard(option: Option) -> Reason | None:
    return None if option.rest else Reason("only_discard")


def _discard_dead(option: Option) -> Reason | None:
    return _about("discard_dead", (card for card in _before(option) if card in option.view.discards))


def _discard_cheapest(option: Option) -> Reason | None:
    costs = {card: discard_cost(option.view, card) for card in option.view.hand}
    return Reason("discard_cheapest") if option.card and costs[option.card] == min(costs.values()) else None


def _discard_spares_own(option: Option) -> Reason | None:
    view = option.view
    beyond = [card for line in view.layout.behind(option.card) for card in line] if option.card else []
    if not view.hand.isdisjoint(beyond):
        return None
    alive = (card for card in beyond if card not in view.discards and card not in view.killed)
    return _about("discard_blocks", alive) or Reason("discard_spares_own")


def _helps_rival(option: Option) -> Reason | None:
    """Only with two players is it known whose the opened cards are."""
    if option.view.players != 2 or not (opened := option.opened & option.theirs):
        return None
    only_one = len(option.theirs & option.after.open_cards()) == 1 and not option.joker_about
    return Reason("freed" if only_one else "opened", min(opened), 1 - option.view.seat)


_FOR_PLAYING: Final[tuple[Claim, ...]] = (
    *(_nearest_start, _no_choice, _goes_out, _only_card, _sheds_joker, _last_two),
    *(_goes_again, _turns_row, _long_suit, _keeps_blocked, _far_card, _own_chain, _keeps_seven),
    *(_keeps_middle, _opens_nothing, _keeps_gate, _frees_fewest, _opens_own, _most_pips, _saves_card),
)
#: What can be said for each kind of move, the most useful first.
FOR: Final[dict[Act, tuple[Claim, ...]]] = {
    **dict.fromkeys(Act, _FOR_PLAYING),
    Act.GIVE: (_goes_out, _only_card, _gift_farthest, _gift_behind_own, _gift_waits),
    Act.DISCARD: (_only_discard, _discard_dead, _discard_cheapest, _discard_spares_own),
}
#: What can be said against a move.
AGAINST: Final[tuple[Claim, ...]] = (_helps_rival,)
