"""Ristiseiska, from Finland. As Sjuan, but each row must begin seven, six, eight."""

from bot.game.cards import SEVEN, Card, Line, Suit
from bot.game.games.sjuan import Sjuan
from bot.game.house_rules import HouseRules
from bot.game.layout import Layout
from bot.game.packs import Pack


class Ristiseiska(Sjuan):
    name = "Ristiseiska"
    lead = Card(Suit.CLUBS, SEVEN)

    def first_layout(self, rules: HouseRules) -> Layout:
        return SixThenEight(Pack.ACES_LOW)


class SixThenEight(Layout):
    __slots__ = ()

    def start(self, suit: Suit) -> Line:
        return tuple(Card(suit, rank) for rank in (SEVEN, 6, 8)[len(self.laid(suit)) :])

    def open_in(self, suit: Suit) -> Line:
        return self.start(suit)[:1] or super().open_in(suit)

    def path_to(self, card: Card) -> Line:
        start, path = self.start(card.suit), super().path_to(card)
        if card in start:
            return start[: start.index(card) + 1]
        return (*start, *(other for other in path if other not in start)) if path else ()
