"""The packs that the games use: which ranks each has, in what order, and what its players call them."""

from enum import StrEnum
from typing import Final

from bot.game.cards import ACE, DECK, FACES, KING, SEVEN, Card, Line, Suit


class Pack(StrEnum):
    ACES_HIGH = "aces_high"
    ACES_LOW = "aces_low"
    #: 32 cards, from the seven to the ace.
    SHORT = "short"
    #: 40 cards. Records write them as French ones: diamonds for oros, and J, Q and K for the sota, caballo and rey.
    SPANISH = "spanish"

    @property
    def ranks(self) -> tuple[int, ...]:
        """From the low end of a row to the high end."""
        return _RANKS[self]

    @property
    def cards(self) -> Line:
        """In output order."""
        return _CARDS[self]

    def face(self, rank: int) -> str:
        return (self is Pack.SPANISH and _SPANISH_FACES.get(rank)) or FACES[rank]

    def suit_name(self, suit: Suit) -> str:
        return _SPANISH_SUITS[suit] if self is Pack.SPANISH else suit.name.lower()


_RANKS: Final = {
    Pack.ACES_HIGH: tuple(range(2, ACE + 1)),
    Pack.ACES_LOW: (ACE, *range(2, ACE)),
    Pack.SHORT: tuple(range(SEVEN, ACE + 1)),
    Pack.SPANISH: (ACE, *range(2, SEVEN + 1), *range(11, KING + 1)),
}
_CARDS: Final[dict[Pack, tuple[Card, ...]]] = {
    pack: tuple(card for card in DECK if card.rank in ranks) for pack, ranks in _RANKS.items()
}
_SPANISH_FACES: Final = {ACE: "1", 11: "10", 12: "11", KING: "12"}
_SPANISH_SUITS: Final = ("espadas", "copas", "oros", "bastos")
