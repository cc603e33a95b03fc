"""The application's emojis: suits, and the cards that a hand's four rows are drawn with.

They are shown about 20 pixels high, so a card is little more than its rank. The three looks differ in
lightness and outline, never in colour alone. An emoji is found by its name: a new drawing needs a new name.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Final

from PIL import Image, ImageDraw

from bot.game.cards import Card, Suit
from bot.game.packs import Pack
from bot.render.art import GOLD, Colour, draw_pip, font, ink_of, png, suit_icon

#: An empty place, and one that can be filled now.
GAP: Final = "gap"
OPEN: Final = "open"
#: A card that the reader put face down, and a place that can no longer be filled.
DOWN: Final = "card_back"
DEAD: Final = "dead"

_SIDE: Final = 192
_EDGE: Final = (8, 0, _SIDE - 9, _SIDE - 1)
_GREY: Final = (128, 132, 142)
_BACK: Final = (104, 62, 160)
_WHITE: Final = (255, 255, 255)


@cache
def suit_name(suit: Suit, two_colours: bool, pack: Pack = Pack.ACES_HIGH) -> str:
    return pack.suit_name(suit) + ("_2c" if ink_of(suit, two_colours, pack) != ink_of(suit, False, pack) else "")


def laid_name(card: Card, two_colours: bool, pack: Pack = Pack.ACES_HIGH) -> str:
    return f"{pack.face(card.rank)}_{suit_name(card.suit, two_colours, pack)}"


def held_name(card: Card, two_colours: bool, pack: Pack = Pack.ACES_HIGH) -> str:
    return f"your_{laid_name(card, two_colours, pack)}"


def _canvas() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (_SIDE, _SIDE), (*_GREY, 0))
    return image, ImageDraw.Draw(image)


def _card(card: Card, pack: Pack, face: Colour, rim: Colour, rim_width: int, ink: Colour) -> bytes:
    image, draw = _canvas()
    draw.rounded_rectangle(_EDGE, 26, face, rim, rim_width)
    rank = pack.face(card.rank)
    draw.text((_SIDE / 2, 110), rank, ink, font(112 if len(rank) > 1 else 124), "ms", stroke_width=4)
    draw_pip(draw, card.suit, (_SIDE / 2, 148), 29, ink, pack)
    return png(image.reduce(2))


def _place(fits: bool) -> bytes:
    image, draw = _canvas()
    draw.rounded_rectangle(_EDGE, 26, (*_GREY, 44), _GREY, 12 if fits else 0)
    if fits:
        draw.circle((_SIDE / 2, _SIDE / 2), 20, _GREY)
    return png(image.reduce(2))


def _face_down() -> bytes:
    image, draw = _canvas()
    draw.rounded_rectangle(_EDGE, 26, _BACK, _WHITE, 14)
    for height in range(48, _SIDE - 30, 32):  # stripes, in a colour that no suit has
        draw.line((40, height, _SIDE - 40, height), _WHITE, 12)
    return png(image.reduce(2))


def _dead() -> bytes:
    image, draw = _canvas()
    for across in (50, 50, _SIDE - 50, _SIDE - 50), (50, _SIDE - 50, _SIDE - 50, 50):
        draw.line(across, _GREY, 22)
    return png(image.reduce(2))


@cache
def emojis_of(pack: Pack) -> dict[str, Callable[[], bytes]]:
    """How to draw each emoji that a game with this pack can show, by name, with the most needed first."""
    cards = [(card, two, ink_of(card.suit, two, pack)) for two in (False, True) for card in pack.cards]
    return {
        **{suit_name(suit, two, pack): partial(suit_icon, suit, two, pack) for two in (False, True) for suit in Suit},
        GAP: partial(_place, False),
        OPEN: partial(_place, True),
        DOWN: _face_down,
        DEAD: _dead,
        **{held_name(card, two, pack): partial(_card, card, pack, ink, GOLD, 12, _WHITE) for card, two, ink in cards},
        **{laid_name(card, two, pack): partial(_card, card, pack, _WHITE, _GREY, 4, ink) for card, two, ink in cards},
    }


EMOJIS: Final = emojis_of(Pack.ACES_HIGH) | emojis_of(Pack.SPANISH)
