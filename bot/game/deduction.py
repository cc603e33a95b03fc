"""What the passes prove about the cards that a seat cannot see."""

from contextlib import suppress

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
    """For each seat, the unseen cards that it cannot hold: they would make a fair pass a foul, or one too many.

    A card that fits goes on fitting until it is laid, so holding it turns every pass since into a foul.
    This is for games in which cards leave a hand only face up; `tracing` follows them in the others.
    """
    hidden, allowed = unseen(view), view.game.pass_limit or view.rules.choice_limit
    passes: list[list[Hand]] = [[] for _ in view.counts]
    laid: list[set[Card]] = [set() for _ in view.counts]
    lacking: list[Hand] = [frozenset() for _ in view.counts]
    for turn, layout in zip(view.history, layouts(view), strict=True):
        laid[turn.seat].update(turn.cards)
        if not turn.cards:
            passes[turn.seat].append(layout.open_cards())
            if view.rules.passing == "penalty" and turn.foul is False:
                lacking[turn.seat] = layout.open_cards()
    return [
        frozenset(
            card
            for card in hidden & view.layout.open_cards()
            if card in lacked or sum(card in fitted or not fitted.isdisjoint(own) for fitted in passed) > allowed
        )
        for passed, own, lacked in zip(passes, laid, lacking, strict=True)
    ]


def rival_choices_left(view: SeatView) -> int:
    """How many more times the rival in a race of two may pass while a card fits. It holds all that this seat lacks."""
    own = view.hand.union(*(turn.cards for turn in view.history if turn.seat == view.seat))
    turns = zip(view.history, layouts(view), strict=True)
    passed_on = (layout for turn, layout in turns if turn.seat != view.seat and not turn.cards)
    return view.rules.choice_limit - sum(not layout.open_cards() <= own for layout in passed_on)


def possible_hands(view: SeatView) -> list[Hand]:
    """One way to hand out the unseen cards and the joker that fits the passes and the fouls, or raise InvalidDeal."""
    return _explaining(view, _unexplained_fouls(view), ruled_out(view))


def _unexplained_fouls(view: SeatView) -> list[tuple[int, Hand]]:
    """Each rival's foul that no card which it has laid since accounts for, with the unseen cards that would."""
    if not any(turn.foul for turn in view.history):
        return []
    hidden, fouls, laid = unseen(view), [], [set[Card]() for _ in view.counts]
    for turn, layout in zip(view.history[::-1], layouts(view)[::-1], strict=True):
        laid[turn.seat].update(turn.cards)
        if turn.foul and turn.seat != view.seat and layout.open_cards().isdisjoint(laid[turn.seat]):
            fouls.append((turn.seat, hidden & layout.open_cards()))
    return sorted(dict(fouls).items())  # a card that accounts for a seat's first foul does so for its later ones


def _explaining(view: SeatView, fouls: list[tuple[int, Hand]], barred: list[Hand]) -> list[Hand]:
    """Hands in which each fouler has one of its cards, found by barring such a card to every other seat."""
    hands = _handed_out(view, barred)
    if not (unmet := [(seat, cards) for seat, cards in fouls if hands[seat].isdisjoint(cards)]):
        return hands
    fouler, cards = unmet[0]
    for card in sorted(cards - barred[fouler]):
        with suppress(InvalidDeal):
            return _explaining(
                view, fouls, [own if seat == fouler else own | {card} for seat, own in enumerate(barred)]
            )
    raise InvalidDeal(f"no deal fits these moves: seat {fouler} had no card with which to foul")


def _handed_out(view: SeatView, barred: list[Hand]) -> list[Hand]:
    """The unseen cards and the joker, handed out so that no seat holds a `barred` one, or raise InvalidDeal."""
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
