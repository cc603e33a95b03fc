"""The picture of the four rows."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Final, NamedTuple

from PIL import Image

from bot.game.cards import Card, Suit
from bot.game.layout import Layout
from bot.game.packs import Pack
from bot.render.art import FELT, Look, card_tile
from bot.render.strips import Strip, encode_strip, stacked_png

_LOOKS: Final[tuple[Look, ...]] = ("laid", "newest", "next", "empty")
#: A card, how it looks, and how many cards lie beneath it.
_Place = tuple[Card, Look, int]


class Grid(NamedTuple):
    columns: int
    rows: int
    card: tuple[int, int]
    gap: tuple[int, int]
    margin: tuple[int, int]
    two_colours: bool = False
    #: Whose cards are painted.
    pack: Pack = Pack.ACES_HIGH

    @property
    def width(self) -> int:
        return self.columns * (self.card[0] + self.gap[0]) - self.gap[0] + 2 * self.margin[0]


FULL: Final = Grid(13, 4, card=(57, 84), gap=(3, 10), margin=(9, 6))
_WIDEST_CARD: Final = 72
COMPACT: Final = Grid(4, 3, card=(96, 128), gap=(56, 16), margin=(56, 10))


class _Tiles(NamedTuple):
    felt: Image.Image
    faces: dict[tuple[Card, Look], Image.Image]


_TILES: Final[dict[Grid, _Tiles]] = {}


def _tiles(grid: Grid) -> _Tiles:
    return _TILES.get(grid) or _TILES.setdefault(grid, _paint_tiles(grid))


def _paint_tiles(grid: Grid) -> _Tiles:
    """Every tile in one shared palette, so that any rows can be stacked into one picture."""
    width, height = grid.card
    sheet = Image.new("RGB", (width * len(grid.pack.cards), height * len(_LOOKS) + height + grid.gap[1]), FELT)
    boxes = {}
    for column, card in enumerate(grid.pack.cards):
        for row, look in enumerate(_LOOKS):
            box = boxes[card, look] = (column * width, row * height, (column + 1) * width, (row + 1) * height)
            sheet.paste(card_tile(card, look, grid.card, grid.two_colours, grid.pack), box)
    sheet = sheet.quantize(64, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    felt = sheet.crop((0, height * len(_LOOKS), grid.width, sheet.height))
    return _Tiles(felt, {key: sheet.crop(box) for key, box in boxes.items()})


def _grid(layout: Layout, compact: bool, two_colours: bool) -> Grid:
    # Piles cannot show a row that starts at one end, a card beyond a gap, or a row that grows inward.
    places, pack = len(layout.pack.ranks), Pack.ACES_HIGH if layout.pack is Pack.ACES_LOW else layout.pack
    outward = not (layout.undecided or layout.apart or any(map(layout.inward, Suit)))
    if compact and outward and 0 < layout.centre < places - 1:
        return COMPACT._replace(two_colours=two_colours, pack=pack)
    # A shorter row has wider cards and margins, so that the picture keeps its shape.
    width = min(_WIDEST_CARD, (FULL.width - 2 * FULL.margin[0] + FULL.gap[0]) // places - FULL.gap[0])
    margin = (FULL.width - places * (width + FULL.gap[0]) + FULL.gap[0]) // 2
    return Grid(places, FULL.rows, (width, FULL.card[1]), FULL.gap, (margin, FULL.margin[1]), two_colours, pack)


def is_quick(layout: Layout, *, compact: bool = False, two_colours: bool = False) -> bool:
    """Whether `draw_board` has its cards painted already, which is nearly all of the first picture's time."""
    return _grid(layout, compact, two_colours) in _TILES


def draw_board(
    layout: Layout, newest: Collection[Card] = (), *, compact: bool = False, two_colours: bool = False
) -> bytes:
    """The rows as a PNG, with the `newest` cards in gold and the places that can be filled next outlined."""
    grid, laid = _grid(layout, compact, two_colours), layout.cards()
    # Where a card has two looks, the later one wins.
    looks: dict[Card, Look] = dict.fromkeys(layout.open_cards(), "next")
    looks.update(dict.fromkeys(laid, "laid"))
    looks.update(dict.fromkeys(laid.intersection(newest), "newest"))
    if grid.rows == FULL.rows:
        rows = [tuple([(card, looks.get(card, "empty"), 0) for card in layout.row(suit)]) for suit in Suit]
    else:
        piles = ([(card, looks.get(card, "empty"), beneath) for card, beneath in _piles(layout, suit)] for suit in Suit)
        rows = list(zip(*piles, strict=True))
    margin = _strip(grid, ())
    return stacked_png(_tiles(grid).felt, [margin, *(_strip(grid, row) for row in rows), margin])


@lru_cache(maxsize=1500)
def _strip(grid: Grid, places: tuple[_Place, ...]) -> Strip:
    """One row of the picture, or a margin if `places` is empty. There are few enough distinct rows to cache them."""
    tiles, gap = _tiles(grid), grid.gap[1]
    picture = tiles.felt.crop((0, 0, grid.width, grid.card[1] + gap if places else grid.margin[1]))
    for column, (card, look, beneath) in enumerate(places):
        x = grid.margin[0] + column * (grid.card[0] + grid.gap[0])
        for step in range(min(beneath, 3), 0, -1):  # the edges of the pile
            picture.paste(tiles.faces[card, "laid"], (x - 7 * step, gap // 2))
            picture.paste(tiles.felt.crop((0, 0, 2, picture.height)), (x - 7 * step + 6, 0))
        picture.paste(tiles.faces[card, look], (x, gap // 2))
    return encode_strip(picture)


def _piles(layout: Layout, suit: Suit) -> Iterator[tuple[Card, int]]:
    """A suit as a column: the pile on its 8, its 7, and the pile on its 6, with how many cards lie beneath."""
    row, centre = layout.row(suit), layout.centre
    low, high = layout.spans[suit] or (centre, centre)
    top, bottom = max(high, centre + 1), min(low, centre - 1)
    yield row[top], top - centre - 1
    yield row[centre], 0
    yield row[bottom], centre - bottom - 1
