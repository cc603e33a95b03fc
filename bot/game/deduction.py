"""What the passes prove about the cards that a seat cannot see."""

from bot.game.cards import JOKER, Card, Hand
from bot.game.layout import Layout
from bot.game.round import InvalidDeal
from bot.game.view import SeatView


def unseen(view: SeatView) -> Hand:
    """The cards in other hands, or put face down from them. The joker is left out."""
    return frozenset(view.layout.pack.cards).difference(view.hand, view.layout.cards(), view.discards)


def layouts(view: SeatView) -> list[Layout]:
    """The layout that each turn of the history was made on."""
    before = [view.rules.first_layout]
    for turn in view.history:
        before.append(before[-1].adding(turn.cards) if turn.cards else before[-1])
    return before[:-1]


def ruled_out(view: SeatView) -> list[Hand]:
    """For each seat, the unseen cards that it cannot hold: it would have fouled too often.

    A card that fits goes on fitting until it is laid, so holding it turns every pass since into a foul.
    This is for games in which cards leave a hand only face up; `tracing` follows them in the others.
    """
    hidden, allowed = unseen(view), view.game.pass_limit or view.rules.choice_limit
    passes: list[list[Hand]] = [[] for _ in view.counts]
    laid: list[set[Card]] = [set() for _ in view.counts]
    for turn, layout in zip(view.history, layouts(view), strict=True):
        laid[turn.seat].update(turn.cards)
        if not turn.cards:
            passes[turn.seat].append(layout.open_cards())
    return [
        frozenset(
            card
            for card in hidden & view.layout.open_cards()
            if sum(card in fitted or not fitted.isdisjoint(own) for fitted in passed) > allowed
        )
        for passed, own in zip(passes, laid, strict=True)
    ]


def rival_choices_left(view: SeatView) -> int:
    """How many more times the rival in a race of two may pass while a card fits. It holds all that this seat lacks."""
    own = view.hand.union(*(turn.cards for turn in view.history if turn.seat == view.seat))
    turns = zip(view.history, layouts(view), strict=True)
    passed_on = (layout for turn, layout in turns if turn.seat != view.seat and not turn.cards)
    return view.rules.choice_limit - sum(not layout.open_cards() <= own for layout in passed_on)


def possible_hands(view: SeatView, barred: list[Hand]) -> list[Hand]:
    """One way to hand out the unseen cards and the joker with no seat holding a `barred` one, or raise InvalidDeal."""
    hands: list[list[Card]] = [[] for _ in view.counts]
    hands[view.seat] = list(view.hand)
    hidden, holder = unseen(view), view.seat if view.has_joker else view.joker_taker
    if holder is not None:
        barred = [cards if seat == holder else cards | {JOKER} for seat, cards in enumerate(barred)]
    if view.has_joker:
        hands[view.seat].append(JOKER)
    elif view.joker_in_play:
        hidden |= {JOKER}
    others = [seat for seat in range(view.players) if seat != view.seat]

    def place(card: Card, tried: set[int]) -> bool:
        seats = [seat for seat in others if seat not in tried and card not in barred[seat]]
        for seat in seats:
            if len(hands[seat]) < view.counts[seat]:
                hands[seat].append(card)
                return True
        # Every seat that could hold it is full, so one of them must give a card up to another.
        tried.update(seats)
        for seat in seats:
            for index, held in enumerate(hands[seat]):
                if place(held, tried):
                    hands[seat][index] = card
                    return True
        return False

    for card in sorted(hidden):
        if not place(card, set()):
            raise InvalidDeal(f"no deal fits these moves: the passes leave nobody to hold {card}")
    return [frozenset(hand) for hand in hands]
