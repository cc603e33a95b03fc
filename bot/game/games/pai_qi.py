"""Pai Qi, from Taiwan. There is no pass: whoever cannot play puts a card face down, and its pips count."""

from collections.abc import Iterable, Sequence

from bot.game.cards import SEVEN, Card, Suit, pips
from bot.game.games.positions import FinishedRound, Mover
from bot.game.games.sevens import Rulebook
from bot.game.turns import Act, IllegalMove, Turn


class PaiQi(Rulebook):
    name = "Pai Qi"
    lead = Card(Suit.SPADES, SEVEN)
    score_kind = "pips"
    has_discards = True

    def candidates(self, view: Mover) -> Iterable[Card]:
        return view.fitting or view.hand

    def check_pass(self, view: Mover) -> Turn:
        raise IllegalMove("must_play" if view.fitting else "must_discard")

    def check_card(self, view: Mover, card: Card) -> Turn:
        if card in view.hand and not view.fitting:
            return Turn(view.seat, (), act=Act.DISCARD, secret=card)
        return super().check_card(view, card)

    def is_over(self, kind: str, counts: Sequence[int]) -> bool:
        return not any(counts)

    def score(self, round_: FinishedRound) -> tuple[int, ...]:
        return tuple(pips(round_.view(seat).discards) for seat in range(len(round_.hands)))
