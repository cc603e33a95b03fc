"""Suits and cards, drawn as shapes."""

import io
import math
from collections.abc import Callable
from functools import cache
from typing import Final, Literal

from PIL import Image, ImageDraw, ImageFont

from bot.game.cards import Card, Suit
from bot.game.packs import Pack

Colour = tuple[int, int, int]
_Point = Callable[[float, float], tuple[float, float]]
Look = Literal["laid", "newest", "next", "empty"]

FELT: Final = (24, 102, 72)
_HOLLOW: Final = (14, 74, 52)
_CHALK: Final = (190, 228, 208)
GOLD: Final = (255, 190, 30)
_FACES: Final = {"laid": (255, 255, 255), "newest": (255, 244, 196)}
#: The clubs lean to teal: with a plain green, they and the hearts are one brown to a red-green colour-blind eye.
_INKS: Final = ((24, 26, 32), (214, 30, 24), (22, 82, 224), (0, 132, 112))
#: Espadas, copas, oros and bastos have their traditional colours, whichever deck a reader prefers.
_SPANISH_INKS: Final = ((22, 82, 224), (214, 30, 24), (160, 104, 0), (0, 132, 112))
#: Shapes are drawn this many times too large and scaled down, which smooths their edges.
_FINE: Final = 3


def ink_of(suit: Suit, two_colours: bool = False, pack: Pack = Pack.ACES_HIGH) -> Colour:
    if pack is Pack.SPANISH:
        return _SPANISH_INKS[suit]
    if two_colours:
        suit = Suit.HEARTS if suit in (Suit.HEARTS, Suit.DIAMONDS) else Suit.SPADES
    return _INKS[suit]


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def draw_pip(
    draw: ImageDraw.ImageDraw,
    suit: Suit,
    centre: tuple[float, float],
    radius: float,
    ink: Colour,
    pack: Pack = Pack.ACES_HIGH,
) -> None:
    def at(x: float, y: float) -> tuple[float, float]:
        return centre[0] + x * radius, centre[1] + y * radius

    (_spanish_pip if pack is Pack.SPANISH else _french_pip)(draw, suit, at, radius, ink)


def _spanish_pip(draw: ImageDraw.ImageDraw, suit: Suit, at: _Point, radius: float, ink: Colour) -> None:
    """A sword, a cup, a coin or a cudgel."""

    def leaning(x: float, y: float) -> tuple[float, float]:
        """The long ones lie on a diagonal, where there is most room."""
        return at((x - y) * 0.72, (x + y) * 0.72)

    def mirrored(half: list[tuple[float, float]], place: _Point) -> None:
        draw.polygon([place(x, y) for x, y in (*half, *((-x, y) for x, y in reversed(half)))], ink)

    if suit is Suit.DIAMONDS:
        draw.circle(at(0, 0), radius, None, ink, round(radius * 0.22))
        draw.circle(at(0, 0), radius * 0.6, ink)
    elif suit is Suit.HEARTS:
        bowl = [(0.85 * math.cos(step / 10), -0.95 + 1.1 * math.sin(step / 10)) for step in range(15)]
        mirrored([*bowl, (0.14, 0.6), (0.6, 0.8), (0.6, 1)], at)
    elif suit is Suit.SPADES:
        mirrored([(0, -1.45), (0.22, -1), (0.22, 0.45), (0.62, 0.45), (0.62, 0.7), (0.13, 0.7), (0.13, 1.2)], leaning)
        draw.circle(leaning(0, 1.2), radius * 0.21, ink)
    else:
        mirrored([(0.46, -0.8), (0.15, 1.2)], leaning)
        for x, y, size in (0, -0.8, 0.47), (0, 1.2, 0.17), (0.42, -0.1, 0.17), (-0.46, -0.4, 0.17), (-0.3, 0.4, 0.14):
            draw.circle(leaning(x, y), size * radius, ink)


def _french_pip(draw: ImageDraw.ImageDraw, suit: Suit, at: _Point, radius: float, ink: Colour) -> None:
    turns = [step * math.tau / 90 for step in range(90)]
    heart = [
        (
            math.sin(t) ** 3,
            -(13 * math.cos(t) - 5 * math.cos(2 * t) - 2 * math.cos(3 * t) - math.cos(4 * t)) / 15,
        )
        for t in turns
    ]
    if suit is Suit.HEARTS:
        draw.polygon([at(x, y * 0.98 - 0.13) for x, y in heart], ink)
    elif suit is Suit.DIAMONDS:
        draw.polygon([at(0, -1.05), at(0.8, 0), at(0, 1.05), at(-0.8, 0)], ink)
    else:
        draw.polygon([at(-0.06, 0), at(0.06, 0), at(0.12, 0.7), at(0.4, 1), at(-0.4, 1), at(-0.12, 0.7)], ink)
        if suit is Suit.SPADES:
            draw.polygon([at(x * 0.92, -y * 0.9 - 0.06) for x, y in heart], ink)
        else:
            for x, y, size in (0, -0.55, 0.45), (-0.52, 0.2, 0.45), (0.52, 0.2, 0.45), (0, 0, 0.25):
                draw.circle(at(x, y), size * radius, ink)


def card_tile(card: Card, look: Look, size: tuple[int, int], two_colours: bool, pack: Pack) -> Image.Image:
    """One place on the felt. The rank fills the top of a card, so that it can be read on a phone."""
    width, height = size[0] * _FINE, size[1] * _FINE
    tile = Image.new("RGB", (width, height), FELT)
    draw = ImageDraw.Draw(tile)
    unit = min(width, height * 0.7)
    edge, corner, rim = (0, 0, width - 1, height - 1), unit * 0.13, round(unit * 0.055)
    if look in ("laid", "newest"):
        ink = ink_of(card.suit, two_colours, pack)
        draw.rounded_rectangle(edge, corner, _FACES[look], GOLD, 2 * rim if look == "newest" else 0)
    else:
        ink = _CHALK
        draw.rounded_rectangle(edge, corner, _HOLLOW, ink, rim if look == "next" else 0)
    if look != "empty":
        face = pack.face(card.rank)
        letters = font(round(unit * (0.62 if len(face) > 1 else 0.72)))
        draw.text((width / 2, height * 0.47), face, ink, letters, "ms", stroke_width=round(unit * 0.022))
        draw_pip(draw, card.suit, (width / 2, height * 0.72), unit * 0.25, ink, pack)
    return tile.reduce(_FINE)


def suit_icon(suit: Suit, two_colours: bool = False, pack: Pack = Pack.ACES_HIGH) -> bytes:
    """A suit on a white badge, which shows on a dark theme and on a disabled button alike."""
    side = 128 * _FINE
    icon = Image.new("RGBA", (side, side), (255, 255, 255, 0))
    draw = ImageDraw.Draw(icon)
    draw.rounded_rectangle((0, 0, side - 1, side - 1), side * 0.2, "white")
    draw_pip(draw, suit, (side / 2, side / 2), side * 0.39, ink_of(suit, two_colours, pack), pack)
    return png(icon.reduce(_FINE))
