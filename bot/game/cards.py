"""Cards, moves and their written names."""

from collections.abc import Iterable
from enum import Enum, IntEnum
from typing import Final, NamedTuple

SEVEN: Final = 7
KING: Final = 13
ACE: Final = 14
FACES: Final = ("", "A", *map(str, range(2, 11)), "J", "Q", "K", "A")
_LETTERS: Final = "SHDC"


class MalformedMove(ValueError):
    """The text names no card or move."""


class Suit(IntEnum):
    SPADES = 0
    HEARTS = 1
    DIAMONDS = 2
    CLUBS = 3

    @property
    def letter(self) -> str:
        return _LETTERS[self]


class Card(NamedTuple):
    """A card. Ranks run from 2 to 14 (the ace), so cards sort as they are written out."""

    suit: Suit
    rank: int

    def __str__(self) -> str:
        return "JK" if self == JOKER else FACES[self.rank] + _LETTERS[self.suit]

    def __repr__(self) -> str:
        return str(self)


class Pass(Enum):
    PASS = "pass"

    def __str__(self) -> str:
        return "pass"


PASS: Final = Pass.PASS
Move = Card | Pass
Hand = frozenset[Card]
Line = tuple[Card, ...]

DECK: Final = tuple(Card(suit, rank) for suit in Suit for rank in range(2, ACE + 1))
SEVEN_OF_DIAMONDS: Final = Card(Suit.DIAMONDS, SEVEN)
SEVEN_OF_HEARTS: Final = Card(Suit.HEARTS, SEVEN)
#: It is dealt and written as a card, and sorts last. In play it is no part of a `Hand`, since it has no place in a row.
JOKER: Final = Card(Suit.CLUBS, ACE + 1)

_BY_NAME: Final[dict[str, Move]] = {"pass": PASS, **{str(card): card for card in DECK}}
_NAMES: Final[dict[Move, str]] = {**{card: str(card) for card in (*DECK, JOKER)}, PASS: "pass"}
_OUTPUT_ORDER: Final = {move: place for place, move in enumerate(_NAMES)}
# Phones add a variation selector after a suit symbol.
_SPELLINGS: Final = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0e\ufe0f")


def parse_move(text: object) -> Move:
    """Read `7S`, `10h`, `T♦` or `pass`, or raise MalformedMove."""
    if isinstance(text, str):
        if move := _BY_NAME.get(text):
            return move
        name = text.strip().upper().translate(_SPELLINGS)
        if move := _BY_NAME.get("pass" if name == "PASS" else name.replace("T", "10")):
            return move
    if _is_joker(text):
        raise MalformedMove("the joker is never a move; write the card that it lets its holder lay")
    raise MalformedMove(f"{text!r:.40} is not a card or a move; write 7S, 10H or pass")


def parse_card(text: object) -> Card:
    """Read a card as `parse_move` does, refusing `pass` and accepting `JK`."""
    move = JOKER if _is_joker(text) else parse_move(text)
    if move is PASS:
        raise MalformedMove("pass is a move, not a card")
    return move


def _is_joker(text: object) -> bool:
    return isinstance(text, str) and text.strip().upper() == str(JOKER)


def pips(cards: Iterable[Card]) -> int:
    """What cards count for, from 1 for an ace to 13 for a king."""
    return sum(1 if card.rank == ACE else card.rank for card in cards)


def names(moves: Iterable[Move]) -> list[str]:
    """Write moves in output order: by suit, then 2 to A, with `pass` last."""
    return [_NAMES[move] for move in sorted(moves, key=_OUTPUT_ORDER.__getitem__)]
