"""How other players are expected to choose: the measures of `bot.cpu.reference` on bit masks, in four styles."""

from typing import Final

import numpy as np

from bot.cpu.expert.bits import advance, cost, fits, fraction, inward, path, suit_of
from bot.cpu.expert.game import JOKER_BIT, OUTWARD, TUNNEL, Game
from bot.cpu.expert.jit import Floats, Ints, called, count, highest, inner, lowest, variable
from bot.cpu.reference import GIFT_STEP, JOKER_RIDDANCE, TURNING_STEP

#: The kinds of choice.
LAY, GIVE, DISCARD = range(3)

#: The styles, from exacting to random: how sharply each follows the reference measure.
SHARPNESS: Final = np.array([6.0, 0.6, 0.15, 0.0], np.float32)
#: How often each style makes a move at random instead.
SLIPS: Final = np.array([0.01, 0.05, 0.02, 0.0], np.float32)
#: How often each style passes or stops when it could lay. The second is the one most like a practised person.
HOLDING_BACK: Final = np.array([0.003, 0.2, 0.01, 0.05])
#: How common each style is taken to be, before a player has moved.
PRIOR: Final = np.array([0.5, 0.2, 0.2, 0.1], np.float32)
STYLES: Final = 4
RANDOM_STYLE: Final = 3

#: The least appeal is that of discarding an eight from above which every card is held.
LEAST: Final = -63
#: For each appeal from the least up, its softmax weight in each style.
WEIGHTS: Final = np.exp(np.outer(np.arange(LEAST, -LEAST), SHARPNESS.astype(np.float64)))

_QUANTILES: Final = 1024
# Choosing the highest of merit plus Gumbel noise is choosing by softmax.
_GUMBEL: Final = (-np.log(-np.log((np.arange(_QUANTILES) + 0.5) / _QUANTILES))).astype(np.float32)


@inner
def reach(hand: int, line: int, upward: int) -> int:
    """How many cards of a line there are, up to the farthest that is held."""
    own = hand & line
    return count(line & ((2 << highest(own)) - 1 if upward else -(own & -own))) if own else 0


@inner
def _line_merit(hand: int, line: int, upward: int) -> int:
    return 4 * reach(hand, line, upward) - count(hand & line) - 2 * count(line)


@inner
def merit(hand: int, table: int, card: int, game: Game) -> int:
    """The merit of a card in a row that grows outward."""
    missing = suit_of(card) & game.pack & ~table
    over = 0 if card & 15 < game.centre else _line_merit(hand, missing & -2 << card, variable(1))
    return over + (0 if card & 15 > game.centre else _line_merit(hand, missing & (1 << card) - 1, variable(0)))


@inner
def _tunnel_merit(hand: int, table: int, card: int, game: Game) -> int:
    missing, up = suit_of(card) & ~table, game.upper >> card & 1
    side, other = missing & (game.upper if up else game.lower), missing & (game.lower if up else game.upper)
    if inward(table, game) >> card & 1:
        return _line_merit(hand, side & ((1 << card) - 1 if up else -2 << card), 1 - up)
    return merit(hand, table, card, game) - TURNING_STEP * (reach(hand, other, up) - reach(hand, other, 1 - up))


@called
def _other_appeal(kind: int, hand: int, table: int, card: int, game: Game) -> int:
    if kind == LAY:
        riddance = JOKER_RIDDANCE if hand >> JOKER_BIT & 1 and not fits(table, game) >> card & 1 else 0
        return riddance + (
            _tunnel_merit(hand, table, card, game) if game.shape == TUNNEL else merit(hand, table, card, game)
        )
    between = path(card, game.centre) ^ 1 << card
    if kind == GIVE:
        missing = between & ~table & ~hand
        return GIFT_STEP * count(missing & ~game.starts) + count(missing & game.starts)
    return -cost(hand & suit_of(card) & (game.upper if card & 15 > game.centre else game.lower) & ~between, game)


@inner
def appeal(kind: int, hand: int, table: int, card: int, game: Game) -> int:
    if kind == LAY and game.shape != TUNNEL and not hand >> JOKER_BIT & 1:
        return merit(hand, table, card, game)
    return _other_appeal(kind, hand, table, card, game)


@inner
def settled_by_deal(game: Game) -> bool:
    """Whether nothing behind a card can change until it is laid, so that its merit need be worked out only once."""
    return game.shape == OUTWARD and not game.gifts and not game.discards


@called
def draw_likings(hand: int, sharpness: float, game: Game, likings: Floats, state: int) -> int:
    """Draw a hand's liking for each card: its merit times `sharpness`, and noise. Returns the generator's state."""
    cards = hand
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        state = advance(state)
        likings[card] = (
            sharpness * np.float32(merit(hand, variable(0), card, game)) + _GUMBEL[state >> 20 & _QUANTILES - 1]
        )
    return state


@inner
def favourite(moves: int, likings: Floats | Ints) -> int:
    best = lowest(moves)
    moves &= moves - 1
    while moves:
        card = lowest(moves)
        moves &= moves - 1
        best = card if likings[card] > likings[best] else best
    return best


@inner
def draw_style(chances: Floats, state: int) -> int:
    """A style, in proportion to `chances`."""
    left = (chances[0] + chances[1] + chances[2] + chances[3]) * fraction(state)
    for style in range(STYLES - 1):
        left -= chances[style]
        if left < 0:
            return style
    return STYLES - 1
