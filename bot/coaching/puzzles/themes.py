"""Which of the game's tactics, if any, leads to a puzzle's solution."""

from collections.abc import Callable
from typing import Final

from bot.cpu.reference import waiting
from bot.game.cards import PASS, Card
from bot.game.round import Round


def _rival(position: Round) -> frozenset[Card]:
    return position.hands[1 - (position.turn or 0)]


def _opened(position: Round, card: Card) -> frozenset[Card]:
    return position.layout.reaching(card).open_cards() - position.layout.open_cards()


def _behind(position: Round, card: Card) -> set[Card]:
    return {other for line in position.layout.behind(card) for other in line}


def _opens_longest_suit(position: Round, card: Card) -> bool:
    view = position.view()
    held = [sum(one.suit is seven.suit for one in view.hand) for seven in (card, *view.fitting - {card})]
    return all(one.rank == view.layout.start_rank for one in view.fitting) and held[0] > max(held[1:])


def _keeps_rival_stuck(position: Round, card: Card) -> bool:
    return position.moves[-1] is PASS and position.play(card).legal_moves() == (PASS,)


def _works_toward_far_card(position: Round, card: Card) -> bool:
    return not _behind(position, card).isdisjoint(waiting(position.view()))


def _keeps_gate_back(position: Round, card: Card) -> bool:
    def is_gate(one: Card) -> bool:
        near_the_seven = abs(position.layout.place(one) - position.layout.centre) <= 1
        return near_the_seven and not _behind(position, one).isdisjoint(_rival(position))

    return not is_gate(card) and any(map(is_gate, position.view().fitting))


def _starts_own_chain(position: Round, card: Card) -> bool:
    return bool(opened := _opened(position, card)) and opened <= position.view().hand


#: Whether a player who follows each tactic might play a card. Planning the last two cards is not here: with two
#: cards left, either one fits or their order makes no difference, so that tactic never decides a puzzle.
THEMES: Final[dict[str, Callable[[Round, Card], bool]]] = {
    "long_suit": _opens_longest_suit,
    "stuck_rival": _keeps_rival_stuck,
    "gate": _keeps_gate_back,
    "far_card": _works_toward_far_card,
    "own_chain": _starts_own_chain,
}


def theme_of(position: Round, solution: Card) -> str | None:
    """The first tactic that picks the solution and no other card. Those that seldom apply are tried first."""
    cards = position.view().fitting
    picks = ((name, [card for card in cards if follows(position, card)]) for name, follows in THEMES.items())
    return next((name for name, picked in picks if picked == [solution]), None)
