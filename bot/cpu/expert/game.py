"""A game as the kernels take it: a few numbers and masks. Card `place` of a suit's row is bit `16 * suit + place`."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final, NamedTuple, cast

import numpy as np

from bot.game import scoring
from bot.game.cards import JOKER, PASS, Card, Move, Suit, pips
from bot.game.games.ristiseiska import SixThenEight
from bot.game.games.shichi_narabe import Tunnel
from bot.game.layout import Layout
from bot.game.rules import Rules

#: The bits above the longest row keep the suits apart. One of them is the joker.
EACH_SUIT: Final = 0x0001_0001_0001_0001
ROW: Final = 0x1FFF
JOKER_BIT: Final = 15
NO_CARD: Final = -1

#: How rows grow. With GAPS they grow outward, but a burst can leave cards beyond a gap.
OUTWARD, GAPS, SIX_THEN_EIGHT, TUNNEL = range(4)
_SHAPES: Final = {SixThenEight: SIX_THEN_EIGHT, Tunnel: TUNNEL}


class Game(NamedTuple):
    """Every field is a whole number, so that one compilation serves all games.

    Kernels take it as a NumPy record with the same fields, which is one pointer to pass and so much less to compile.
    """

    #: The place at which rows start. Then, as masks: the pack, and its cards at, below and above that place.
    centre: int
    pack: int
    starts: int
    lower: int
    upper: int
    shape: int
    runs: int
    gifts: int
    discards: int
    bursts: int
    for_places: int
    #: How often a seat may pass by choice, where that is all that is counted.
    choices: int
    #: What a pass costs, and one that is made by choice.
    pass_cost: int
    choice_cost: int
    #: What a card costs if it is left in a hand or put face down: the cards that have each binary digit in their cost.
    ones: int
    twos: int
    fours: int
    eights: int


def describe(rules: Rules, layout: Layout) -> Game:
    """The game that is played on this layout."""
    return _described(rules, layout.start_rank)


@lru_cache(maxsize=256)
def _described(rules: Rules, start_rank: int) -> Game:
    book, kind = rules.rulebook, rules.score_kind
    first = rules.first_layout
    cards, centre = first.pack.cards, first.pack.ranks.index(start_rank)
    each = kind != "chips" or rules.card_penalty
    costs = {card: pips([card]) if kind == "pips" else int(each) for card in cards}
    pack, starts, pass_cost = mask(first, cards), EACH_SUIT << centre, scoring.PASS_COST * (kind == "chips")
    game = Game(
        centre,
        pack,
        starts,
        starts - EACH_SUIT,
        pack & ~(2 * starts - EACH_SUIT),
        _SHAPES.get(type(first), GAPS if book.pass_limit else OUTWARD),
        int(rules.runs),
        int(book.has_gifts),
        int(book.has_discards),
        int(book.pass_limit is not None),
        int(kind == "places"),
        rules.choice_limit,
        pass_cost,
        scoring.FOUL_COST if rules.passing == "penalty" else pass_cost,
        *(mask(first, [card for card in cards if costs[card] >> digit & 1]) for digit in range(4)),
    )
    return cast("Game", np.rec.array([game], [(name, np.int64) for name in Game._fields])[0])


def bit(layout: Layout, move: Move) -> int:
    if move is PASS:
        return NO_CARD
    return JOKER_BIT if move == JOKER else 16 * move.suit + layout.place(move)


def mask(layout: Layout, cards: Iterable[Card]) -> int:
    return sum(1 << bit(layout, card) for card in cards)


def table_mask(layout: Layout) -> int:
    spans = zip(Suit, layout.spans, strict=True)
    joined = sum(((2 << span[1]) - (1 << span[0])) << 16 * suit for suit, span in spans if span)
    return joined | mask(layout, layout.apart)
