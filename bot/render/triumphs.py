"""The pictures of a win and of a tournament's podium."""

import math
import random
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Final

from PIL import Image, ImageDraw

from bot.game.cards import Card, Suit
from bot.game.packs import Pack
from bot.render.art import FELT, GOLD, Colour, card_tile, draw_pip, font, png

_WIDTH, _HEIGHT = 720, 320
#: Shapes are drawn this many times too large and scaled down, which smooths their edges.
_FINE: Final = 2
_RAY: Final = (32, 120, 86)
_DARK_GOLD: Final = (214, 142, 14)
_LIGHT_GOLD: Final = (255, 226, 128)
_CONFETTI: Final = (GOLD, (255, 255, 255), (255, 110, 100), (120, 180, 255), (140, 230, 190))
_METALS: Final[dict[int, Colour]] = {1: GOLD, 2: (208, 214, 224), 3: (214, 140, 84)}
_CARD: Final = (112, 160)
#: The cards of a fan turn about a point this far below their centres, by this many degrees each.
_FAN_RADIUS, _FAN_STEP = 420, 11
MOST_CARDS: Final = 4


def draw_win(cards: Sequence[Card], pack: Pack) -> bytes:
    """A trophy, beside a fan of up to MOST_CARDS. The last is on top, in gold."""
    picture = _felt(160, pack).copy()
    picture.paste(cup := _trophy(230), (160 - cup.width // 2, 45), cup)
    for index, card in enumerate(cards):
        degrees = _FAN_STEP * (index - (len(cards) - 1) / 2)
        face, angle = _turned_card(card, pack, degrees, index == len(cards) - 1), math.radians(degrees)
        x, y = 490 + _FAN_RADIUS * math.sin(angle), 150 + _FAN_RADIUS * (1 - math.cos(angle))
        picture.paste(face, (round(x - face.width / 2), round(y - face.height / 2)), face)
    return png(picture)


def draw_podium(places: Sequence[int], pack: Pack) -> bytes:
    """A step for each of the first three, given their places. Those who tie stand as high as each other."""
    picture = _felt(_WIDTH // 2, pack).copy()
    draw, width = ImageDraw.Draw(picture), 170
    steps = [*places[1:2], *places[:1], *places[2:3]]
    for index, place in enumerate(steps):
        left, top = (_WIDTH - width * len(steps)) // 2 + width * index, 150 + 36 * place
        draw.rounded_rectangle((left + 4, top, left + width - 4, _HEIGHT + 20), 14, _METALS[place])
        draw.text(
            (left + width / 2, (top + _HEIGHT) / 2), str(place), FELT, font(84 - 12 * place), "mm", stroke_width=2
        )
        prize = _trophy(165) if place == 1 else _medal(_METALS[place])
        picture.paste(prize, (left + (width - prize.width) // 2, top - prize.height), prize)
    return png(picture)


@cache
def _felt(centre: int, pack: Pack) -> Image.Image:
    """Rays that spread from `centre`, and confetti of suits."""
    picture = Image.new("RGB", (_WIDTH * _FINE, _HEIGHT * _FINE), FELT)
    draw, rng, middle = ImageDraw.Draw(picture), random.Random(7), (centre * _FINE, _HEIGHT * _FINE * 0.4)
    reach = 2 * picture.width
    for ray in range(0, 360, 24):
        draw.pieslice((middle[0] - reach, middle[1] - reach, middle[0] + reach, middle[1] + reach), ray, ray + 11, _RAY)
    for column in range(12):
        for row in range(5):
            spot = (column + rng.random()) * picture.width / 12, (row + rng.random()) * picture.height / 5
            draw_pip(draw, rng.choice(list(Suit)), spot, rng.uniform(5, 11) * _FINE, rng.choice(_CONFETTI), pack)
    return picture.reduce(_FINE)


@cache
def _trophy(side: int) -> Image.Image:
    cup = Image.new("RGBA", (side * _FINE, side * _FINE), (*_DARK_GOLD, 0))
    draw, unit = ImageDraw.Draw(cup), side * _FINE / 100

    def box(*percents: float) -> list[float]:
        return [percent * unit for percent in percents]

    for left in 4, 64:
        draw.ellipse(box(left, 10, left + 32, 46), outline=_DARK_GOLD, width=round(5.5 * unit))
    draw.polygon(box(45, 58, 55, 58, 54, 72, 63, 82, 37, 82, 46, 72), _DARK_GOLD)
    draw.pieslice(box(21, -52, 79, 64), 0, 180, GOLD)
    draw.arc(box(27, -40, 73, 56), 125, 170, _LIGHT_GOLD, round(3 * unit))
    draw.rounded_rectangle(box(18, 1, 82, 9), 3 * unit, _LIGHT_GOLD)
    draw.rounded_rectangle(box(31, 80, 69, 88), 2 * unit, GOLD)
    draw.rounded_rectangle(box(25, 87, 75, 100), 2 * unit, (92, 54, 28))
    _draw_star(draw, (50 * unit, 33 * unit), 17 * unit, (140, 84, 6))
    return cup.reduce(_FINE)


@cache
def _medal(metal: Colour) -> Image.Image:
    medal = Image.new("RGBA", (160, 220), (*metal, 0))
    draw = ImageDraw.Draw(medal)
    draw.polygon((20, 0, 64, 0, 102, 100, 58, 100), _CONFETTI[2])
    draw.polygon((96, 0, 140, 0, 102, 100, 58, 100), _CONFETTI[3])
    draw.circle((80, 146), 64, metal)
    _draw_star(draw, (80, 148), 42, FELT)
    return medal.reduce(_FINE)


def _draw_star(draw: ImageDraw.ImageDraw, centre: tuple[float, float], radius: float, ink: Colour) -> None:
    corners = ((radius * (0.42 if step % 2 else 1), step * math.tau / 10) for step in range(10))
    draw.polygon([(centre[0] + far * math.sin(turn), centre[1] - far * math.cos(turn)) for far, turn in corners], ink)


@lru_cache(maxsize=32)
def _turned_card(card: Card, pack: Pack, degrees: float, last: bool) -> Image.Image:
    tile, outline = card_tile(card, "newest" if last else "laid", _CARD, False, pack), Image.new("L", _CARD)
    ImageDraw.Draw(outline).rounded_rectangle((0, 0, _CARD[0] - 1, _CARD[1] - 1), 14, 255)
    face = Image.new("RGBA", (_CARD[0] + 8, _CARD[1] + 8))
    ImageDraw.Draw(face).rounded_rectangle((2, 2, face.width - 3, face.height - 3), 16, (8, 40, 28, 255))
    face.paste(tile, (4, 4), outline)
    return face.rotate(-degrees, Image.Resampling.BILINEAR, expand=True)
