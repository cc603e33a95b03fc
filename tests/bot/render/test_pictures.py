import io
import zlib

import pytest
from PIL import Image, ImageChops

from bot.game.cards import Suit, parse_card
from bot.game.layout import Layout
from bot.game.packs import Pack
from bot.render.art import suit_icon
from bot.render.board import FULL, draw_board, is_quick
from bot.render.chart import draw_ratings
from bot.render.strips import encode_strip, stacked_png


def opened(data):
    return Image.open(io.BytesIO(data)).convert("RGB")


def laid(*ends, ace="high"):
    layout = Layout(Pack(f"aces_{ace}"))
    for end in ends:
        layout = layout.reaching(parse_card(end))
    return layout


def test_stacked_strips_are_a_valid_png_of_the_same_pixels():
    picture = Image.effect_mandelbrot((301, 90), (-2, -1, 1, 1), 50).convert("RGB").quantize(40)
    data = stacked_png(picture, [encode_strip(picture.crop((0, top, 301, top + 30))) for top in (0, 30, 60)])
    assert opened(data).tobytes() == picture.convert("RGB").tobytes()
    # Pillow forgives a wrong checksum. zlib, like browsers, does not.
    assert len(zlib.decompress(data[data.index(b"IDAT") + 4 : -16])) == 302 * 90


@pytest.mark.parametrize(("ace", "column"), [("high", 6), ("low", 7)])
def test_marking_the_newest_card_changes_only_its_own_place(ace, column):
    layout = laid("8H", "5S", ace=ace)
    changed = ImageChops.difference(opened(draw_board(layout)), opened(draw_board(layout, [parse_card("8H")])))
    left, top, right, bottom = changed.getbbox()
    step = FULL.card[0] + FULL.gap[0]
    assert {(x - FULL.margin[0]) // step for x in (left, right - 1)} == {column}
    assert {4 * y // changed.height for y in (top, bottom - 1)} == {Suit.HEARTS}


@pytest.mark.parametrize("compact", [False, True])
def test_different_rows_give_different_pictures(compact):
    layouts = [laid(), laid("7S"), laid("7H"), laid("8S"), laid("9S"), laid("6S"), laid("AS", "2S")]
    assert len({opened(draw_board(layout, compact=compact)).tobytes() for layout in layouts}) == len(layouts)


def test_a_picture_is_quick_only_once_its_own_cards_are_painted(monkeypatch):
    monkeypatch.setattr("bot.render.board._TILES", {})
    assert not is_quick(laid())
    draw_board(laid())
    assert is_quick(laid("8H"))
    assert not is_quick(laid("8H"), compact=True)
    assert not is_quick(laid("8H"), two_colours=True)


def test_suit_icons_are_the_size_that_discord_wants():
    assert {opened(suit_icon(suit)).size for suit in Suit} == {(128, 128)}


@pytest.mark.parametrize("ratings", [[1000, 1000], [1000, 1003], [-50, 2900, 14]])
def test_flat_and_wild_ratings_both_chart(ratings):
    assert (255, 190, 30) in {colour for _, colour in opened(draw_ratings(ratings)).getcolors(10**6)}
