from itertools import combinations
from math import dist

import pytest
from PIL import Image, ImageCms

from bot.game.cards import Suit
from bot.render.art import ink_of

#: Full deuteranopia, on linear RGB, from Machado, Oliveira and Fernandes (2009).
DEUTERANOPIA = [(0.367322, 0.860646, -0.227968), (0.280085, 0.672501, 0.047413), (-0.011820, 0.042940, 0.968881)]


def as_seen(colour):
    """The colour in CIELAB, to an eye with no green cones."""
    linear = [(part / 255) ** 2.2 for part in colour]
    mixed = [min(max(sum(a * b for a, b in zip(row, linear, strict=True)), 0), 1) for row in DEUTERANOPIA]
    pixel = Image.new("RGB", (1, 1), tuple(round(255 * part ** (1 / 2.2)) for part in mixed))
    to_lab = ImageCms.buildTransform(ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB"), "RGB", "LAB")
    light, a, b = (band.getpixel((0, 0)) for band in ImageCms.applyTransform(pixel, to_lab).split())
    return light / 2.55, a, b


@pytest.mark.parametrize("two_colours", [False, True])
def test_inks_that_differ_stay_apart_under_deuteranopia(two_colours):
    inks = {ink_of(suit, two_colours) for suit in Suit}
    assert len(inks) == (2 if two_colours else 4)
    assert min(dist(as_seen(one), as_seen(other)) for one, other in combinations(inks, 2)) > 30


def test_the_measure_catches_a_red_and_a_plain_green():
    assert dist(as_seen((208, 28, 40)), as_seen((12, 122, 58))) < 30
