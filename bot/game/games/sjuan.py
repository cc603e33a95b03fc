"""Sjuan, from Sweden. Whoever cannot play is given a card, and an ace or a king earns another move."""

from collections.abc import Iterable, Sequence

from bot.game.cards import ACE, KING, PASS, SEVEN_OF_HEARTS, Card, Move
from bot.game.games.positions import Mover
from bot.game.games.sevens import MAX_SEATS, Rulebook, next_with_cards
from bot.game.layout import Layout
from bot.game.turns import Act, IllegalMove, Phase, Turn


class Sjuan(Rulebook):
    name = "Sjuan"
    score_kind = "places"
    seats = range(3, MAX_SEATS + 1)
    lead = SEVEN_OF_HEARTS
    has_gifts = True

    def candidates(self, view: Mover) -> Iterable[Card]:
        return view.hand if view.phase is Phase.GIVE else view.fitting

    def check(self, view: Mover, move: Move) -> Turn:
        if view.phase is Phase.GIVE:
            return self._check_gift(view, move)
        if view.phase is Phase.AGAIN and move is PASS:
            return Turn(view.seat, (), act=Act.STOP)
        return super().check(view, move)

    def _check_gift(self, view: Mover, move: Move) -> Turn:
        if move is PASS:
            raise IllegalMove("must_give")
        if move not in view.hand:
            raise IllegalMove("not_held")
        if move in view.layout.open_cards() and view.fitting != view.hand:
            raise IllegalMove("gift_fits")
        return Turn(view.seat, (), act=Act.GIVE, secret=move, to=view.receiver)

    def earns_another_move(self, turn: Turn) -> bool:
        return any(card.rank in (ACE, KING) for card in turn.cards)

    def next_turn(self, view: Mover, turn: Turn, layout: Layout, counts: Sequence[int]) -> tuple[int, Phase]:
        if turn.kind is Act.PASS:
            return next_with_cards(turn.seat, counts, step=-1), Phase.GIVE
        if turn.to is not None:
            return next_with_cards(turn.to, counts), Phase.PLAY
        if self.earns_another_move(turn) and counts[turn.seat] and view.hand & layout.open_cards():
            return turn.seat, Phase.AGAIN
        return super().next_turn(view, turn, layout, counts)
