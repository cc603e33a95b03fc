"""One round: a deal and the moves made from it."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

from bot.game.cards import JOKER, Card, Hand, Move, Pass, parse_move
from bot.game.layout import Layout
from bot.game.public import Public
from bot.game.rules import Rules
from bot.game.turns import IllegalMove, Phase, Turn
from bot.game.view import SeatView


class InvalidDeal(ValueError):
    """No dealer could have dealt these hands."""


def hand_sizes(rules: Rules, players: int, dealer: int) -> tuple[int, ...]:
    """How many cards each seat is dealt. The seats just after the dealer get the extra ones."""
    if type(dealer) is not int or not 0 <= dealer < players:
        raise InvalidDeal(f"the dealer must be a seat from 0 to {players - 1}")
    each, extra = divmod(len(rules.deck), players)
    return tuple(each + ((seat - dealer - 1) % players < extra) for seat in range(players))


def _holder(hands: Sequence[Hand], card: Card) -> int:
    return next(seat for seat, hand in enumerate(hands) if card in hand)


@dataclass(frozen=True, slots=True)
class Round(Public):
    rules: Rules
    dealer: int
    dealt: tuple[Hand, ...]
    hands: tuple[Hand, ...]
    layout: Layout
    #: This names every gift and face-down card. Show each turn's `seen_by`, or a view's history.
    history: tuple[Turn, ...]
    #: The seat to move, or None once the round is over.
    turn: int | None
    phase: Phase = Phase.PLAY
    #: The seats that have emptied their hands without bursting, in order.
    out: tuple[int, ...] = ()
    #: The seat that holds the joker, which is in `dealt` but not in `hands`.
    joker: int | None = None

    @classmethod
    def deal(cls, rules: Rules, players: int, dealer: int, rng: random.Random | None = None) -> Self:
        """Shuffle, with the operating system's randomness unless given `rng`, and deal."""
        rules.check_seats(players)
        hand_sizes(rules, players, dealer)  # refuses a dealer who is not a seat
        deck = list(rules.deck)
        (random.SystemRandom() if rng is None else rng).shuffle(deck)
        return cls.begin(rules, dealer, [deck[(seat - dealer - 1) % players :: players] for seat in range(players)])

    @classmethod
    def begin(cls, rules: Rules, dealer: int, hands: Sequence[Iterable[Card]]) -> Self:
        """The round before its first move, or raise InvalidRules or InvalidDeal."""
        rules.check_seats(len(hands))
        sizes, cards = hand_sizes(rules, len(hands), dealer), [list(hand) for hand in hands]
        if tuple(map(len, cards)) != sizes:
            raise InvalidDeal(f"with this dealer the hands must hold {', '.join(map(str, sizes))} cards")
        dealt = tuple(map(frozenset, cards))
        if foreign := frozenset().union(*dealt).difference(rules.deck):
            raise InvalidDeal(f"{min(foreign)} is not in this game's pack")
        if missing := set(rules.deck).difference(*dealt):
            raise InvalidDeal(f"a card is dealt twice and {min(missing)} is missing")
        game = rules.rulebook
        lead = game.lead_card(rules)
        first = _holder(dealt, lead) if lead else (dealer + 1) % len(dealt)
        held = tuple(hand.difference(game.laid_at_deal, [JOKER]) for hand in dealt)
        joker = _holder(dealt, JOKER) if rules.joker else None
        return cls(rules, dealer, dealt, held, rules.first_layout, (), first, joker=joker)

    @property
    def players(self) -> int:
        return len(self.hands)

    @property
    def cards_left(self) -> tuple[int, ...]:
        if self.joker is None:
            return tuple(map(len, self.hands))
        return tuple(len(hand) + (seat == self.joker) for seat, hand in enumerate(self.hands))

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(turn.move for turn in self.history)

    @property
    def winner(self) -> int | None:
        """Once the round is over, the first seat with the lowest score; in a race, the first seat out."""
        if self.turn is not None:
            return None
        score = self.game.score(self)
        return self.history[-1].seat if score is None else score.index(min(score))

    def view(self, seat: int | None = None) -> SeatView:
        """What `seat` can see; by default the seat to move."""
        seat = self.turn if seat is None else seat
        if seat is None:
            raise IllegalMove("round_over")
        if not 0 <= seat < len(self.hands):
            raise ValueError(f"the seat must be from 0 to {self.players - 1}, not {seat}")
        game, history = self.rules.rulebook, self.history
        if game.has_gifts or game.has_discards or self.rules.passing == "three":
            history = tuple([turn.seen_by(seat) if turn.secret or turn.bluff else turn for turn in history])
        return SeatView(
            self.rules,
            self.dealer,
            seat,
            self.hands[seat],
            self.layout,
            history,
            self.cards_left,
            self.turn,
            self.phase,
            self.out,
            tuple(_holder(self.dealt, card) for card in game.laid_at_deal) if game.laid_at_deal else (),
            seat == self.joker,
        )

    def legal_moves(self) -> tuple[Move, ...]:
        return () if self.turn is None else self.view().legal_moves()

    def play(self, move: Move | str) -> "Round":
        """Return the round after `move`, or raise IllegalMove with a reason a player can read.

        Anything that is not already a move is read by `parse_move`.
        """
        return self.play_all((move if isinstance(move, Card | Pass) else parse_move(move),))

    def play_all(self, moves: Iterable[Move]) -> "Round":
        """Return the round after each of `moves` in turn, without building the rounds between."""
        rules, dealer, hands, history = self.rules, self.dealer, list(self.hands), self.history
        layout, counts, seat, phase, out = self.layout, self.cards_left, self.turn, self.phase, self.out
        joker = self.joker
        for move in moves:
            if seat is None:
                raise IllegalMove("round_over")
            # No rule depends on a hidden card and this view is never returned, so its history need not be blanked.
            mover = SeatView(
                rules, dealer, seat, hands[seat], layout, history, counts, seat, phase, out, (), seat == joker
            )
            turn = rules.rulebook.check(mover, move)
            if turn.joker:
                joker = None if turn.act else _holder(hands, turn.cards[0])
                turn = turn._replace(to=joker)
                if joker is not None:
                    hands[joker] -= {turn.cards[0]}
            hands[seat] = hands[seat].difference([turn.secret] if turn.secret else turn.cards)
            if turn.secret and turn.to is not None:
                hands[turn.to] |= {turn.secret}
            history = (*history, turn)
            layout, counts, seat, phase, out = mover.effect(turn)
        return Round(rules, dealer, self.dealt, tuple(hands), layout, history, seat, phase, out, joker)

    def positions(self) -> list["Round"]:
        """The round as dealt, then after each of its moves."""
        return list(accumulate(self.moves, Round.play, initial=self.before(0)))

    def before(self, index: int) -> "Round":
        """The round as it was before the move at `index`."""
        return Round.begin(self.rules, self.dealer, self.dealt).play_all(self.moves[:index])
