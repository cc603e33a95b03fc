"""One round: a deal and the moves made from it."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from bot.game.cards import DECK, PASS, SEVEN_OF_DIAMONDS, Card, Hand, Move
from bot.game.layout import Layout
from bot.game.rules import Rules
from bot.game.view import IllegalMove, SeatView, Turn


class InvalidDeal(ValueError):
    """No dealer could have dealt these hands."""


def hand_sizes(players: int, dealer: int) -> tuple[int, ...]:
    """How many cards each seat is dealt. The seats just after the dealer get the extra ones."""
    if not 0 <= dealer < players:
        raise InvalidDeal(f"the dealer must be a seat from 0 to {players - 1}")
    each, extra = divmod(len(DECK), players)
    return tuple(each + ((seat - dealer - 1) % players < extra) for seat in range(players))


@dataclass(frozen=True, slots=True)
class Round:
    rules: Rules
    dealer: int
    dealt: tuple[Hand, ...]
    hands: tuple[Hand, ...]
    layout: Layout
    history: tuple[Turn, ...]
    #: The seat to move, or None once the round is won.
    turn: int | None

    @classmethod
    def deal(cls, rules: Rules, players: int, dealer: int, rng: random.Random | None = None) -> Self:
        """Shuffle, with the operating system's randomness unless given `rng`, and deal."""
        deck = list(DECK)
        (rng or random.SystemRandom()).shuffle(deck)
        return cls.begin(rules, dealer, [deck[(seat - dealer - 1) % players :: players] for seat in range(players)])

    @classmethod
    def begin(cls, rules: Rules, dealer: int, hands: Sequence[Iterable[Card]]) -> Self:
        """The round before its first move, or raise InvalidRules or InvalidDeal."""
        rules.check_seats(len(hands))
        sizes, cards = hand_sizes(len(hands), dealer), [list(hand) for hand in hands]
        if tuple(map(len, cards)) != sizes:
            raise InvalidDeal(f"with this dealer the hands must hold {', '.join(map(str, sizes))} cards")
        dealt = tuple(map(frozenset, cards))
        if missing := set(DECK).difference(*dealt):
            raise InvalidDeal(f"a card is dealt twice and {min(missing)} is missing")
        if rules.opening == "seven_of_diamonds":
            first = next(seat for seat, hand in enumerate(dealt) if SEVEN_OF_DIAMONDS in hand)
        else:
            first = (dealer + 1) % len(dealt)
        return cls(rules, dealer, dealt, dealt, Layout(rules.ace), (), first)

    @property
    def players(self) -> int:
        return len(self.hands)

    @property
    def cards_left(self) -> tuple[int, ...]:
        return tuple(map(len, self.hands))

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(turn.move for turn in self.history)

    @property
    def winner(self) -> int | None:
        """The seat that went out."""
        return self.history[-1].seat if self.turn is None else None

    def view(self, seat: int | None = None) -> SeatView:
        """What `seat` can see; by default the seat to move."""
        seat = self.turn if seat is None else seat
        if seat is None:
            raise IllegalMove("round_over")
        return SeatView(
            self.rules,
            self.dealer,
            seat,
            self.hands[seat],
            self.layout,
            self.history,
            self.cards_left,
            self.turn,
        )

    def legal_moves(self) -> tuple[Move, ...]:
        return () if self.turn is None else self.view().legal_moves()

    def play(self, move: Move) -> "Round":
        """Return the round after `move`, or raise IllegalMove with a reason a player can read."""
        turn = self.view().check(move)
        hands = list(self.hands)
        hands[turn.seat] = hands[turn.seat].difference(turn.cards)
        layout = self.layout if move is PASS else self.layout.reaching(move)
        to_move = (turn.seat + 1) % len(hands) if hands[turn.seat] else None
        return Round(self.rules, self.dealer, self.dealt, tuple(hands), layout, (*self.history, turn), to_move)

    def positions(self) -> list["Round"]:
        """The round as dealt, then after each of its moves."""
        positions = [Round.begin(self.rules, self.dealer, self.dealt)]
        for move in self.moves:
            positions.append(positions[-1].play(move))
        return positions
