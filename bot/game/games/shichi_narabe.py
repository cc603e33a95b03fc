"""Shichi Narabe, from Japan. The sevens start on the table. Three passes are free, and a fourth bursts the seat."""

from collections.abc import Iterable

from bot.game.cards import SEVEN, SEVEN_OF_DIAMONDS, Card, Line, Suit
from bot.game.games.positions import Mover
from bot.game.games.sevens import Rulebook
from bot.game.house_rules import HouseRules
from bot.game.layout import Layout
from bot.game.packs import Pack
from bot.game.turns import Act, IllegalMove, Turn


class ShichiNarabe(Rulebook):
    name = "Shichi Narabe"
    options = ("tunnel", "joker", *Rulebook.options)
    score_kind = "places"
    lead = SEVEN_OF_DIAMONDS
    laid_at_deal = tuple(Card(suit, SEVEN) for suit in Suit)
    pass_limit = 3

    def first_layout(self, rules: HouseRules) -> Layout:
        return (Tunnel if rules.tunnel else Layout)(Pack.ACES_LOW).adding(self.laid_at_deal)

    def candidates(self, view: Mover) -> Iterable[Card]:
        return view.fitting.union(view.joker_moves)

    def check_card(self, view: Mover, card: Card) -> Turn:
        if skipped := view.joker_moves.get(card):
            return Turn(view.seat, (skipped, card), joker=True)  # only the round knows who takes it
        return super().check_card(view, card)

    def check_pass(self, view: Mover) -> Turn:
        if view.passes_left[view.seat]:
            return Turn(view.seat, ())  # nobody is told whether a card fitted
        if view.fitting or view.joker_moves:
            raise IllegalMove("no_passes_left")
        return Turn(view.seat, tuple(sorted(view.hand)), act=Act.BURST, joker=view.has_joker)


class Tunnel(Layout):
    """Once one side of a row is complete, the other is built only from its far end inward."""

    __slots__ = ()

    def inward(self, suit: Suit) -> Line:
        row, laid = self.row(suit), self.laid(suit)
        from_far_end = row[::-1] if row[0] in laid else row if row[-1] in laid else ()
        return tuple(card for card in from_far_end if not self.has(card))

    def open_in(self, suit: Suit) -> Line:
        return self.inward(suit)[:1] or super().open_in(suit)

    def path_to(self, card: Card) -> Line:
        line = self.inward(card.suit)
        return line[: line.index(card) + 1] if card in line else super().path_to(card)

    def behind(self, card: Card) -> tuple[Line, ...]:
        line = self.inward(card.suit)
        return (line[line.index(card) + 1 :],) if card in line else super().behind(card)
