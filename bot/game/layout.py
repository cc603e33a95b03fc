"""The four rows on the table."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Final

from bot.game.cards import SEVEN, Card, Hand, Line, Suit
from bot.game.packs import Pack

_SUITS: Final = tuple(Suit)
_ROWS: Final = {pack: tuple(tuple(Card(suit, rank) for rank in pack.ranks) for suit in Suit) for pack in Pack}
_PLACES: Final = {pack: {card: row.index(card) for row in rows for card in row} for pack, rows in _ROWS.items()}
_Span = tuple[int, int] | None


# A row has at most 50 states, and every move asks these.
@cache
def _centre(pack: Pack, start_rank: int) -> int:
    return _PLACES[pack][Card(Suit.SPADES, start_rank)]


@cache
def _path(pack: Pack, start_rank: int, span: _Span, card: Card) -> Line:
    row, place, centre = _ROWS[pack][card.suit], _PLACES[pack][card], _centre(pack, start_rank)
    low, high = span or (centre + 1, centre - 1)
    return row[high + 1 : place + 1] if place >= centre else row[place:low][::-1]


@cache
def _ends(pack: Pack, start_rank: int, span: _Span, suit: Suit) -> Line:
    places = (span[0] - 1, span[1] + 1) if span else (_centre(pack, start_rank),)
    return tuple(card for place, card in enumerate(_ROWS[pack][suit]) if place in places)


@cache
def _extended(pack: Pack, start_rank: int, span: _Span, card: Card) -> _Span:
    """The span with `card` joined to it, or None if it does not join."""
    place = _PLACES[pack][card]
    low, high = span or (place, place)
    return (min(low, place), max(high, place)) if card in _ends(pack, start_rank, span, card.suit) else None


@dataclass(frozen=True, slots=True)
class Layout:
    """What has been laid. Each row has a place for every rank of the pack, numbered from its low end.

    Rows grow outward from their sevens. A game that builds them another way has a subclass.
    """

    pack: Pack = Pack.ACES_HIGH
    #: For each suit, the lowest and highest place joined to its seven, or None until its seven is laid.
    spans: tuple[_Span, ...] = (None, None, None, None)
    #: Cards on the table that a gap separates from their seven.
    apart: Hand = frozenset()
    #: The rank that starts each row. The comments here call those cards the sevens.
    start_rank: int = SEVEN
    # Every check of a move asks what fits, so the answer is kept.
    _open: Hand | None = field(default=None, init=False, compare=False, repr=False)

    @property
    def centre(self) -> int:
        """The place of the sevens."""
        return _centre(self.pack, self.start_rank)

    @property
    def start_face(self) -> str:
        """How the rank that starts a row is written."""
        return self.pack.face(self.start_rank)

    @property
    def undecided(self) -> bool:
        """Whether the rank that starts the rows is still to be chosen, by the first card."""
        return False

    def face(self, card: Card) -> str:
        return self.pack.face(card.rank)

    def row(self, suit: Suit) -> Line:
        """All the cards of a suit, each at its place."""
        return _ROWS[self.pack][suit]

    def place(self, card: Card) -> int:
        return _PLACES[self.pack][card]

    def laid(self, suit: Suit) -> Line:
        """The cards of a suit that are joined to its seven."""
        span = self.spans[suit]
        return self.row(suit)[span[0] : span[1] + 1] if span else ()

    def has(self, card: Card) -> bool:
        """Whether a card is on the table, joined to its seven or not."""
        span = self.spans[card.suit]
        return (span is not None and span[0] <= self.place(card) <= span[1]) or card in self.apart

    def cards(self) -> Hand:
        """Every card on the table."""
        return self.apart.union(*map(self.laid, _SUITS))

    def start(self, suit: Suit) -> Line:
        """The cards that must still be laid, in this order, before any other of their suit."""
        return () if self.spans[suit] else (self.row(suit)[self.centre],)

    def inward(self, suit: Suit) -> Line:
        """The missing cards of a row that is being built from its far end, in their order; otherwise none."""
        return ()

    def open_in(self, suit: Suit) -> Line:
        """The cards that fit this row now."""
        return _ends(self.pack, self.start_rank, self.spans[suit], suit)

    def open_cards(self) -> Hand:
        cards = self._open
        if cards is None:
            cards = frozenset().union(*map(self.open_in, _SUITS))
            object.__setattr__(self, "_open", cards)
        return cards

    def path_to(self, card: Card) -> Line:
        """The cards still to be laid to reach `card`, in order and ending with it; none once it is laid."""
        path = _path(self.pack, self.start_rank, self.spans[card.suit], card)
        if self.apart:
            return () if card in self.apart else self._missing(path)
        return path

    def behind(self, card: Card) -> tuple[Line, ...]:
        """The lines of cards that wait for `card`, nearest first. A seven has two."""
        row, place = self.row(card.suit), self.place(card)
        down, up = row[:place][::-1], row[place + 1 :]
        if self.apart:
            down, up = self._missing(down), self._missing(up)
        return (down, up) if place == self.centre else (down,) if place < self.centre else (up,)

    def reaching(self, card: Card) -> "Layout":
        """The layout once the path to `card` is laid."""
        return self.adding(self.path_to(card))

    def adding(self, cards: Iterable[Card]) -> "Layout":
        """The layout with `cards` at their places. One beyond a gap joins its row when the gap is filled."""
        spans, apart = list(self.spans), self.apart
        for card in cards:
            if span := _extended(self.pack, self.start_rank, spans[card.suit], card):
                spans[card.suit] = span
            else:
                apart |= {card}
        layout = type(self)(self.pack, tuple(spans), apart, self.start_rank)
        return layout._closed_up() if apart else layout  # noqa: SLF001 - this class's own

    def _closed_up(self) -> "Layout":
        joining = [card for card in self.apart if _extended(self.pack, self.start_rank, self.spans[card.suit], card)]
        return replace(self, apart=self.apart.difference(joining)).adding(joining) if joining else self

    def _missing(self, line: Line) -> Line:
        return tuple(card for card in line if card not in self.apart)


class Undecided(Layout):
    """An empty table on which any card fits. Its `start_rank` means nothing: the first card's rank will be that."""

    __slots__ = ()

    @property
    def undecided(self) -> bool:
        return True

    def open_in(self, suit: Suit) -> Line:
        return self.row(suit)

    def path_to(self, card: Card) -> Line:
        return (card,)

    def behind(self, card: Card) -> tuple[Line, ...]:
        return Layout(self.pack, start_rank=card.rank).behind(card)

    def adding(self, cards: Iterable[Card]) -> Layout:
        cards = tuple(cards)
        return Layout(self.pack, start_rank=cards[0].rank).adding(cards) if cards else self
