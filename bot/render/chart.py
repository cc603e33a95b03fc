"""A rating's history as a line."""

import math
from collections.abc import Sequence
from typing import Final

from PIL import Image, ImageDraw

from bot.render.art import FELT, GOLD, font, png

_SIZE: Final = (1600, 640)
_LEFT, _TOP, _RIGHT, _BOTTOM = 190, 60, 1540, 580


def draw_ratings(ratings: Sequence[int]) -> bytes:
    """Chart two or more ratings, oldest first."""
    step = next(step for step in (10, 25, 50, 100, 250, 500, 10_000) if max(ratings) - min(ratings) <= 3 * step)
    low = math.floor(min(ratings) / step) * step
    high = max(math.ceil(max(ratings) / step) * step, low + step)

    def height(rating: int) -> float:
        return _BOTTOM - (rating - low) / (high - low) * (_BOTTOM - _TOP)

    picture = Image.new("RGB", _SIZE, FELT)
    draw = ImageDraw.Draw(picture)
    for level in range(low, high + 1, step):
        draw.line((_LEFT, height(level), _RIGHT, height(level)), (70, 140, 112), 3)
        draw.text((_LEFT - 24, height(level)), str(level), "white", font(60), "rm")
    across = (_RIGHT - _LEFT) / (len(ratings) - 1)
    points = [(_LEFT + index * across, height(rating)) for index, rating in enumerate(ratings)]
    draw.line(points, GOLD, 10, joint="curve")
    draw.circle(points[-1], 18, GOLD)
    return png(picture.reduce(2))
