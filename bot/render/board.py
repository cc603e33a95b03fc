"""The picture of the four rows."""

from collections.abc import Collection, Iterator
from functools import cache
from typing import Final, NamedTuple

from PIL import Image, ImageDraw

from bot.game.cards import DECK, Card, Suit
from bot.game.layout import Layout
from bot.render.art import FELT, Look, card_tile, png

_LOOKS: Final[tuple[Look, ...]] = ("laid", "newest", "next", "empty")


class Grid(NamedTuple):
    columns: int
    rows: int
    card: tuple[int, int]
    gap: tuple[int, int]
    margin: tuple[int, int]

    def corner(self, column: int, row: int) -> tuple[int, int]:
        return (
            self.margin[0] + column * (self.card[0] + self.gap[0]),
            self.margin[1] + row * (self.card[1] + self.gap[1]),
        )

    @property
    def size(self) -> tuple[int, int]:
        right, bottom = self.corner(self.columns, self.rows)
        return right - self.gap[0] + self.margin[0], bottom - self.gap[1] + self.margin[1]


FULL: Final = Grid(13, 4, card=(57, 84), gap=(3, 9), margin=(9, 11))
COMPACT: Final = Grid(4, 3, card=(96, 128), gap=(56, 16), margin=(56, 18))


class _Tiles(NamedTuple):
    felt: Image.Image
    faces: dict[tuple[Card, Look], Image.Image]


@cache
def _tiles(grid: Grid) -> _Tiles:
    """Every tile in one shared palette: a palette image encodes several times faster than a colour one."""
    width, height = grid.card
    sheet = Image.new("RGB", (width * len(DECK), height * len(_LOOKS) + grid.size[1]), FELT)
    boxes = {}
    for column, card in enumerate(DECK):
        for row, look in enumerate(_LOOKS):
            box = boxes[card, look] = (column * width, row * height, (column + 1) * width, (row + 1) * height)
            sheet.paste(card_tile(card, look, grid.card), box)
    sheet = sheet.quantize(64, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    felt = sheet.crop((0, height * len(_LOOKS), grid.size[0], sheet.height))
    return _Tiles(felt, {key: sheet.crop(box) for key, box in boxes.items()})


def draw_board(layout: Layout, newest: Collection[Card] = (), *, compact: bool = False) -> bytes:
    """The rows as a PNG, with the `newest` cards in gold and the places that can be filled next outlined."""
    grid = COMPACT if compact else FULL
    tiles, fitting = _tiles(grid), layout.open_cards()
    picture = tiles.felt.copy()
    for suit in Suit:
        laid = layout.laid(suit)
        for column, row, card, beneath in _piles(layout, suit) if compact else _row(layout, suit):
            look: Look = "next" if card in fitting else "empty"
            if card in laid:
                look = "newest" if card in newest else "laid"
            x, y = grid.corner(column, row)
            if beneath:
                _pile_edges(picture, tiles.faces[card, "laid"], (x, y), min(beneath, 3), tiles.felt.getpixel((0, 0)))
            picture.paste(tiles.faces[card, look], (x, y))
    return png(picture)


def _row(layout: Layout, suit: Suit) -> Iterator[tuple[int, int, Card, int]]:
    for place, card in enumerate(layout.row(suit)):
        yield place, suit, card, 0


def _piles(layout: Layout, suit: Suit) -> Iterator[tuple[int, int, Card, int]]:
    """A suit as a column: the pile on its 8, its 7, and the pile on its 6, with how many cards lie beneath."""
    row, centre = layout.row(suit), layout.centre
    low, high = layout.spans[suit] or (centre, centre)
    top, bottom = max(high, centre + 1), min(low, centre - 1)
    yield suit, 0, row[top], top - centre - 1
    yield suit, 1, row[centre], 0
    yield suit, 2, row[bottom], centre - bottom - 1


def _pile_edges(picture: Image.Image, face: Image.Image, corner: tuple[int, int], depth: int, felt: object) -> None:
    for step in range(depth, 0, -1):
        x, y = corner[0] - 7 * step, corner[1]
        picture.paste(face, (x, y))
        ImageDraw.Draw(picture).line((x + 6, y, x + 6, y + face.height), felt, 2)  # type: ignore[arg-type]
