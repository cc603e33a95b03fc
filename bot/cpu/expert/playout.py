"""Playing a sampled deal to its end, with the learned policy in the expert's own seat.

The policy scores a card by the pattern of own cards behind it. Each pattern has one weight for each of a
few features of the whole hand, so the same card can be urgent in one hand and a gate to keep in another.
It sees only what that seat could see.
"""

from typing import Any, Final

import numpy as np

from bot.cpu.expert.bits import ALL, ROW, fitting, lay
from bot.cpu.expert.habits import favourite, lower_code, upper_code
from bot.cpu.expert.jit import Floats, Ints, count, inner, kernel, lowest

FEATURES: Final = 8
#: Lines behind an ordinary card, then lines behind a seven.
PATTERNS: Final = 512
#: One policy for three seats, one for four, and one for five or more.
POLICY_SHAPE: Final = (3, PATTERNS, FEATURES)

# Mirrors a lower line, so that both directions share their weights.
_MIRROR: Final = np.array([int("1" + f"{code:b}"[:0:-1], 2) for code in range(256)], np.int64)
# How far the farthest held card of a line is.
_REACH: Final = np.array([(code ^ 1 << code.bit_length() >> 1).bit_length() for code in range(256)], np.int64)


def policy_index(players: int) -> int:
    return min(max(players - 3, 0), POLICY_SHAPE[0] - 1)


@inner
def lines(hand: int, card: int, centre: int) -> tuple[int, int]:
    """The policy's rows for a card. The second is the unused row 0, unless the card is a seven."""
    row, place = hand >> (card & 48) & ROW, card & 15
    if place == centre:
        return 256 + upper_code(row, place), 256 + _MIRROR[lower_code(row, place)]
    return (upper_code(row, place) if place > centre else _MIRROR[lower_code(row, place)]), 0


@inner
def _needed(line: int) -> int:
    return _REACH[line & 255] - count(line & 255) + 1 if line else 0


@inner
def describe(hands: Ints, seat: int, table: int, centre: int, features: Floats) -> int:
    """Fill in the features that all of a seat's moves share. Returns its longest wait, in others' cards."""
    hand, ends = hands[seat] & ~table, fitting(table, centre)
    moves, longest, total = count(hand & ends), 0, 0
    while ends:
        card = lowest(ends)
        ends &= ends - 1
        first, second = lines(hand, card, centre)
        wait = max(_needed(first), _needed(second))
        total += _needed(first) + _needed(second)
        if not hand >> card & 1 and (_REACH[first & 255] or _REACH[second & 255]):
            wait += 1
            total += 1
        longest = max(longest, wait)
    fewest = 52
    for other in range(len(hands)):
        if other != seat:
            fewest = min(fewest, count(hands[other] & ~table))
    features[0] = 1
    features[1] = count(hand) * len(hands) / 26 - 1
    features[2] = min(max(count(hand) - fewest, -3), 3) / 2
    features[3] = longest / 3 - 1
    features[4] = total / 8 - 1
    features[5] = count(ALL & ~table) / 26 - 1
    features[6] = moves / 2 - 1.5
    return longest


@inner
def appeal(policy: Floats, features: Floats, first: int, second: int, longest: int) -> float:
    """The policy's score for the card with these rows. Sets the one feature that depends on the card."""
    features[7] = max(_needed(first), _needed(second)) >= longest
    total: Any = np.float32(0)
    for feature in range(FEATURES):
        total += (policy[first, feature] + policy[second, feature]) * features[feature]
    return float(total)


@kernel
def play_out(
    hands: Ints,
    table: int,
    turn: int,
    seat: int,
    centre: int,
    runs: bool,
    priority: Floats,
    policy: Floats,
    features: Floats,
    passes: Ints,
) -> tuple[int, int]:
    """Return the winner and the final table, adding each pass to `passes`. `hands` may hold laid cards."""
    while True:
        hand = hands[turn] & ~table
        moves = hand & fitting(table, centre)
        if not moves:
            passes[turn] += 1
        else:
            if turn == seat and moves & moves - 1:
                longest = describe(hands, seat, table, centre, features)
                cards = moves
                while cards:
                    card = lowest(cards)
                    cards &= cards - 1
                    first, second = lines(hand, card, centre)
                    priority[card] = appeal(policy, features, first, second, longest)
            table = lay(hand, table, favourite(moves, priority), centre, runs)
            if not hand & ~table:
                return turn, table
        turn = turn + 1 if turn + 1 < len(hands) else 0
