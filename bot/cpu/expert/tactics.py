"""How the expert's own seat plays inside a play-out. The weights are learned.

A move picks a few rows of a table. The first two are for the pattern of own cards behind it, and have a weight for
each feature of the whole hand, so that a card can be urgent in one hand and a gate to keep in another. The last three
are for its `sight` of the sampled hands.
"""

from functools import cache
from pathlib import Path
from typing import Any, Final

import numpy as np

from bot.cpu.expert.bits import alone, fits, inward, path, suit_of
from bot.cpu.expert.game import NO_CARD, Game
from bot.cpu.expert.habits import LAY, appeal, reach
from bot.cpu.expert.jit import Floats, Ints, count, inner, lowest, variable
from bot.game.games.races import Race
from bot.game.rules import Rules

FILE: Final = Path(__file__).with_name("tactics.npz")
#: How many features a hand has, how many rows a move picks, and how many of those have a weight for each feature.
FEATURES, ROWS, FULL_ROWS = 12, 9, 2
# More kinds of move, after the three kinds of choice. Each kind has 256 rows for each of its picks.
_PASSING, _STARTING, _INWARD, _SKIPPING = range(3, 7)
TABLE_SHAPE: Final = (7 * ROWS * 256, FEATURES)
#: The one feature that depends on the move.
_LONGEST: Final = 1
# Where learning starts: what a point of the plain player's appeal is worth, and what holding back is.
_PLAIN: Final = 0.3
_RELUCTANCE: Final = -2.0


def _pattern(code: int, upward: bool) -> int:
    """A line under a leading 1, turned so that its nearest card is lowest. A long one has its nearest merged."""
    held = f"{code:b}"[1:] if upward else f"{code:b}"[:0:-1]
    return int("1" + (held if len(held) < 8 else held[:6] + min(held[6:])), 2)


_UPWARD, _DOWNWARD = (np.array([_pattern(code, up) for code in range(1 << 13)], np.int16) for up in (True, False))


def table_name(rules: Rules, players: int) -> str:
    """Races share their tables: one for pips, and otherwise one for three seats, for four, and for more."""
    if not isinstance(rules.rulebook, Race):
        return rules.game + "_tunnel" * rules.tunnel
    return "race_for_pips" if rules.score_kind == "pips" else f"race_of_{min(max(players, 3), 5)}"


@cache
def learned(name: str) -> Floats:
    with np.load(FILE) as saved:
        weights: Floats = saved[name].astype(np.float32)
    return weights


@inner
def _lines(table: int, card: int, game: Game) -> tuple[int, int]:
    """The places that wait for a card, below it and above it."""
    row = suit_of(card) & game.pack
    under, over = row & (1 << card) - 1, row & -2 << card
    if inward(table, game) >> card & 1:
        return under & game.upper if card & 15 > game.centre else 0, over & game.lower if card & 15 < game.centre else 0
    return under if card & 15 <= game.centre else 0, over if card & 15 >= game.centre else 0


@inner
def _needed(hand: int, under: int, over: int) -> tuple[int, int]:
    """How many of the others' cards a hand waits for in each of two lines."""
    return reach(hand, under, variable(0)) - count(hand & under), reach(hand, over, variable(1)) - count(hand & over)


@inner
def _code(cards: int, line: int) -> int:
    return ((cards & line) >> lowest(line)) + (1 << count(line)) if line else 1


@inner
def describe_hand(
    hand: int, table: int, options: int, fewest: int, following: int, players: int, game: Game, features: Floats
) -> int:
    """Fill in the features. `fewest` and `following` are rivals' hand sizes. Returns the longest wait, in cards."""
    ends = left = fits(table, game)
    longest, total = 0, 0
    while left:
        card = lowest(left)
        left &= left - 1
        under, over = _lines(table, card, game)
        down, up = _needed(hand, under & ~table, over & ~table)
        shut = 1 if hand & (under | over) and not hand >> card & 1 else 0
        longest, total = max(longest, max(down, up) + shut), total + down + up + shut
    held, per_card = count(hand), np.float32(1 / 26)
    features[0] = 1
    features[2] = held * players * per_card - 1
    features[3] = min(max(held - fewest, -3), 3) * 0.5
    features[4] = longest * (1 / 3) - 1
    features[5] = total * 0.125 - 1
    features[6] = count(game.pack & ~table) * per_card - 1
    features[7] = min(count(options), 8) * 0.5 - 1.5
    features[8] = count(ends & ~hand) * 0.4 - 1.4
    features[9] = count(hand & ~alone(hand, hand & ends)) * 0.25 - 1
    features[10] = min(max(held - following, -3), 3) * 0.5
    features[11] = 1 if longest <= 1 else 0
    return longest


@inner
def worth(
    kind: int,
    card: int,
    hand: int,
    options: int,
    table: int,
    passes: int,
    fewest: int,
    longest: int,
    sight: tuple[int, int, int],
    game: Game,
    weights: Floats,
    features: Floats,
    rows: Ints,
) -> float:
    """The worth of a card, or of NO_CARD to hold back, after `describe_hand`. Fills in `rows`."""
    held, choices, hurry = min(count(hand), 15), min(count(options), 4) - 1, min(fewest, 8) - 1
    waiting = min(count(hand & ~options), 7)
    value: Any
    if card == NO_CARD:
        value, both, features[_LONGEST] = np.float32(_RELUCTANCE), 4 * passes + choices, 0
        laid = min(count(table) // 4, 13)
        kind = _PASSING
        picks = both, passes, 8 * both + waiting, 16 * passes + held, 16 * both + laid, 16 * hurry + held
    else:
        plain, place, mine = appeal(kind, hand, table, card, game), card & 15, hand | table
        under, over = _lines(table, card, game)
        value = np.float32(_PLAIN) * np.float32(plain)
        features[_LONGEST] = max(_needed(hand, under & ~table, over & ~table)) >= longest
        down, up = variable(_DOWNWARD[_code(mine, under)]), variable(_UPWARD[_code(mine, over)])
        first = max(down, up)
        second = min(down, up) if place == game.centre else first if place > game.centre else 0
        if kind == LAY:
            level = max(-8, min(plain // 2, 7)) + 8
            if place == game.centre:
                kind = _STARTING
            elif game.bursts:
                kind = (
                    _INWARD if inward(table, game) >> card & 1 else LAY if fits(table, game) >> card & 1 else _SKIPPING
                )
        else:
            before = path(card, game.centre)
            level = min(count(before & ~mine), 7) + 8 * (before & hand != 1 << card)
        context = 16 * level + 4 * choices + waiting // 2
        picks = first, second, 16 * level + place, context, 16 * level + held, 16 * hurry + place
    for row, pick in enumerate(picks + sight):
        rows[row] = (kind * ROWS + row) * 256 + pick
        value += weights[rows[row], 0] if row >= FULL_ROWS else np.float32(0)
    for feature in range(0, FEATURES, 2):
        one = (weights[rows[0], feature] + weights[rows[1], feature]) * features[feature]
        value += one + (weights[rows[0], feature + 1] + weights[rows[1], feature + 1]) * features[feature + 1]
    return float(value)
