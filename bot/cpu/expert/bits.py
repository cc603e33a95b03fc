"""The rules on bit masks, and the kernels' random numbers."""

from bot.cpu.expert.game import EACH_SUIT, JOKER_BIT, NO_CARD, OUTWARD, ROW, SIX_THEN_EIGHT, TUNNEL, Game
from bot.cpu.expert.jit import called, count, highest, inner, lowest


@inner
def suit_of(card: int) -> int:
    return ROW << (card & 48)


@inner
def cost(cards: int, game: Game) -> int:
    low = count(cards & game.ones) + 2 * count(cards & game.twos)
    return low + 4 * count(cards & game.fours) + 8 * count(cards & game.eights)


@inner
def path(card: int, centre: int) -> int:
    """The cards from the start of its row to `card`, both included."""
    start = (card & 48) + centre
    return (2 << card) - (1 << start) if card >= start else (2 << start) - (1 << card)


@inner
def _and_below(cards: int, side: int) -> int:
    """`cards`, which all lie on `side`, and every lower place there."""
    for step in 1, 2, 4, 8:
        cards |= cards >> step & side
        side &= side >> step
    return cards


@inner
def _tops(cards: int, side: int) -> int:
    """In each suit, the highest of `cards`, which all lie on `side`."""
    cards = _and_below(cards, side)
    return cards & ~(cards >> 1)


@inner
def _bottoms(cards: int) -> int:
    return cards & ~((cards | EACH_SUIT << 13) - EACH_SUIT)


@inner
def held_up(cards: int, game: Game) -> int:
    """`cards`, and all that lie behind them in rows which grow outward."""
    lower, upper = game.lower | game.starts, game.upper | game.starts
    return _and_below(cards & lower, lower) | (EACH_SUIT << 13) - _bottoms(cards & upper) & game.pack


@inner
def _suits_with(cards: int) -> int:
    """The whole row of each suit in which there is one of `cards`."""
    return (cards + ROW * EACH_SUIT >> 13 & EACH_SUIT) * ROW


@inner
def inward(table: int, game: Game) -> int:
    """The places that are being filled from their row's far end."""
    if game.shape != TUNNEL:
        return 0
    return game.upper & ~_suits_with(game.lower & ~table) | game.lower & ~_suits_with(game.upper & ~table)


@inner
def beside(table: int, game: Game) -> int:
    """The cards that fit rows which grow outward and have no gaps."""
    return (table << 1 | table >> 1 | game.starts) & game.pack & ~table


@called
def _fits_any_shape(table: int, shape: int, starts: int, under: int, over: int) -> int:
    lower, upper = under & ~table, over & ~table
    ends = _tops(lower, under) | _bottoms(upper)
    if shape == TUNNEL:
        turned = over & ~_suits_with(lower) | under & ~_suits_with(upper)
        ends = ends & ~turned | (_bottoms(lower) | _tops(upper, over)) & turned
    elif shape == SIX_THEN_EIGHT:
        ends &= ~((starts >> 1 & ~table) << 2 | (starts << 1 & ~table) >> 3)
    return ends & _suits_with(table & starts) | starts & ~table


@inner
def fits(table: int, game: Game) -> int:
    if game.shape == OUTWARD:
        return beside(table, game)
    return _fits_any_shape(table, game.shape, game.starts, game.lower, game.upper)


@inner
def alone(hand: int, cards: int) -> int:
    """`cards`, and all of `hand` that they lead to with no other card's help."""
    shorter = 0
    while cards != shorter:
        shorter, cards = cards, cards | (cards << 1 | cards >> 1) & hand
    return cards


@inner
def skipped(hand: int, table: int, card: int, game: Game) -> int:
    """The card of another's that the joker skips to lay `card`. Of two it is the lower, which has fewer pips."""
    theirs = fits(table, game) & ~hand & suit_of(card)
    first = lowest(theirs)
    return first if fits(table | 1 << first, game) >> card & 1 else highest(theirs)


@inner
def layable(hand: int, table: int, game: Game) -> int:
    """The held cards that fit, and those that the joker lets their holder lay."""
    ends = fits(table, game)
    cards, theirs = hand & ends, ends & ~hand if hand >> JOKER_BIT & 1 else 0
    while theirs:
        cards |= hand & fits(table | theirs & -theirs, game)
        theirs &= theirs - 1
    return cards


@inner
def run_end(hand: int, table: int, card: int, game: Game) -> int:
    """Where a sensible player ends a run that begins with `card`. They hurry only when they wait for nobody."""
    if not game.runs or card == NO_CARD or game.starts >> card & 1 or alone(hand, hand & beside(table, game)) != hand:
        return card
    up = game.upper >> card & 1
    side = suit_of(card) & (game.upper if up else game.lower)
    end = highest(hand & side) if up else lowest(hand & side)
    run = path(end, game.centre)
    if end != card and side & ~run and hand & ~run:
        return end - 1 if up else end + 1  # the last card is a gate, so keep it back
    return end


@inner
def advance(state: int) -> int:
    """The next state of a xorshift generator. Kernels carry their own, so that a seed repeats on any thread."""
    state ^= state << 13
    state ^= state >> 7 & 0x01FF_FFFF_FFFF_FFFF
    return state ^ state << 17


@inner
def below(state: int, limit: int) -> int:
    """A number from 0 to `limit - 1`, drawn from a generator's state."""
    return (state >> 20 & 0xFFFF_FFFF) * limit >> 32


@inner
def fraction(state: int) -> float:
    """A number from 0 up to 1, drawn from a generator's state."""
    return (state >> 20 & 0xFFFF_FFFF) / 2**32
