"""The four rows on the table."""

from dataclasses import dataclass
from typing import Final

from bot.game.cards import ACE, DECK, SEVEN, Card, Hand, Suit
from bot.game.rules import AceOrder

Line = tuple[Card, ...]


def _row(suit: Suit, ace: AceOrder) -> Line:
    cards = tuple(card for card in DECK if card.suit is suit)
    return cards if ace == "high" else (Card(suit, ACE), *cards[:-1])


_ROWS: Final = {ace: tuple(_row(suit, ace) for suit in Suit) for ace in ("high", "low")}
_PLACES: Final = {ace: {card: row.index(card) for row in rows for card in row} for ace, rows in _ROWS.items()}


@dataclass(frozen=True, slots=True)
class Layout:
    """What has been laid. Each row has 13 places, numbered from its low end."""

    ace: AceOrder = "high"
    #: For each suit, its lowest and highest filled place, or None until its seven is laid.
    spans: tuple[tuple[int, int] | None, ...] = (None, None, None, None)

    @property
    def centre(self) -> int:
        """The place of the sevens."""
        return SEVEN - (2 if self.ace == "high" else 1)

    def row(self, suit: Suit) -> Line:
        """All 13 cards of a suit, each at its place."""
        return _ROWS[self.ace][suit]

    def place(self, card: Card) -> int:
        return _PLACES[self.ace][card]

    def laid(self, suit: Suit) -> Line:
        span = self.spans[suit]
        return self.row(suit)[span[0] : span[1] + 1] if span else ()

    def open_in(self, suit: Suit) -> Line:
        """The cards that fit this row now."""
        row, span = self.row(suit), self.spans[suit]
        if span is None:
            return (row[self.centre],)
        return tuple(row[place] for place in (span[0] - 1, span[1] + 1) if 0 <= place < len(row))

    def open_cards(self) -> Hand:
        return frozenset(card for suit in Suit for card in self.open_in(suit))

    def path_to(self, card: Card) -> Line:
        """The cards still to be laid to reach `card`, in order and ending with it; none once it is laid."""
        row, place = self.row(card.suit), self.place(card)
        low, high = self.spans[card.suit] or (self.centre + 1, self.centre - 1)
        return row[high + 1 : place + 1] if place >= self.centre else row[place:low][::-1]

    def behind(self, card: Card) -> tuple[Line, ...]:
        """The lines of cards that wait for `card`, nearest first. A seven has two."""
        row, place = self.row(card.suit), self.place(card)
        down, up = row[:place][::-1], row[place + 1 :]
        return (down, up) if place == self.centre else (down,) if place < self.centre else (up,)

    def reaching(self, card: Card) -> "Layout":
        """The layout once the path to `card` is laid."""
        place, spans = self.place(card), list(self.spans)
        low, high = spans[card.suit] or (self.centre, self.centre)
        spans[card.suit] = (min(low, place), max(high, place))
        return Layout(self.ace, tuple(spans))
