"""Three or more players: sample the hidden hands, then try each move on the same samples."""

from typing import Final

import numpy as np

from bot.cpu.expert.bits import NO_CARD, advance, below, fitting
from bot.cpu.expert.habits import PRIOR, SLIPS, STYLES, draw_style, pattern, rank_cards
from bot.cpu.expert.jit import Floats, Ints, count, inner, kernel, lowest
from bot.cpu.expert.playout import FEATURES, play_out

#: How likely a player is to pass while able to play, where that is allowed.
FOUL_CHANCE: Final = 0.03
#: Swaps tried before the first sample, and between samples, for each unseen card.
BURN_IN: Final = 30
THINNING: Final = 0.25

# The columns of `stakes`: what the expert gains from a win, and from each pass and card left of each seat.
WIN, PASSES, CARDS = range(3)


@kernel
def _likelihood(hand: int, turns: Ints, centre: int, weights: Floats, styles: Floats) -> float:
    """How likely a seat dealt `hand` was to make `turns`, rows of (table, card). Fills in each style's part."""
    a, b, c, d = PRIOR[0] * 1.0, PRIOR[1] * 1.0, PRIOR[2] * 1.0, PRIOR[3] * 1.0
    fouls = 1.0
    for turn in range(len(turns)):
        moves, chosen = hand & fitting(turns[turn, 0], centre), turns[turn, 1]
        if chosen == NO_CARD:
            fouls *= FOUL_CHANCE if moves else 1.0
        elif moves & moves - 1:
            blind = 1 / count(moves)
            sum_a, sum_b, sum_c = 0.0, 0.0, 0.0
            while moves:
                row = pattern(hand, lowest(moves), centre)
                moves &= moves - 1
                sum_a += weights[row, 0]
                sum_b += weights[row, 1]
                sum_c += weights[row, 2]
            row = pattern(hand, chosen, centre)
            a *= (1 - SLIPS[0]) * weights[row, 0] / sum_a + SLIPS[0] * blind
            b *= (1 - SLIPS[1]) * weights[row, 1] / sum_b + SLIPS[1] * blind
            c *= (1 - SLIPS[2]) * weights[row, 2] / sum_c + SLIPS[2] * blind
            d *= blind
    styles[0], styles[1], styles[2], styles[3] = a, b, c, d
    return float((a + b + c + d) * fouls)


@kernel
def sample_deals(
    hands: Ints,
    barred: Ints,
    unseen: int,
    turns: Ints,
    starts: Ints,
    centre: int,
    weights: Floats,
    samples: int,
    state: int,
) -> tuple[Ints, Ints]:
    """Deals that fit the play so far, by Metropolis swaps from `hands`, with a style for each seat.

    `hands` are as dealt. Seat `s` made `turns[starts[s]:starts[s + 1]]` and holds nothing in `barred[s]`.
    """
    players, hidden = len(hands), count(unseen)
    cards, owners = np.zeros(hidden, np.int64), np.zeros(hidden, np.int64)
    for slot in range(hidden):
        cards[slot] = lowest(unseen)
        unseen &= unseen - 1
        for seat in range(players):
            if hands[seat] >> cards[slot] & 1:
                owners[slot] = seat
    # Two spare rows hold the styles of a proposed swap.
    styles, fit = np.zeros((players + 2, STYLES), np.float32), np.zeros(players, np.float64)
    for seat in range(players):
        fit[seat] = _likelihood(hands[seat], turns[starts[seat] : starts[seat + 1]], centre, weights, styles[seat])

    deals, drawn = np.zeros((samples, players), np.int64), np.zeros((samples, players), np.int64)
    for sample in range(samples):
        for _ in range(2 + int(hidden * (THINNING if sample else BURN_IN))):
            state = advance(state)
            i = below(state, hidden)
            state = advance(state)
            j = below(state, hidden)
            one, two = owners[i], owners[j]
            if one == two or barred[one] >> cards[j] & 1 or barred[two] >> cards[i] & 1:
                continue
            swap = 1 << cards[i] | 1 << cards[j]
            first = _likelihood(hands[one] ^ swap, turns[starts[one] : starts[one + 1]], centre, weights, styles[-1])
            second = _likelihood(hands[two] ^ swap, turns[starts[two] : starts[two + 1]], centre, weights, styles[-2])
            state = advance(state)
            if first * second * 2**24 > fit[one] * fit[two] * below(state, 2**24):
                hands[one] ^= swap
                hands[two] ^= swap
                owners[i], owners[j], fit[one], fit[two] = two, one, first, second
                for style in range(STYLES):
                    styles[one, style], styles[two, style] = styles[-1, style], styles[-2, style]
        for seat in range(players):
            state = advance(state)
            deals[sample, seat], drawn[sample, seat] = hands[seat], draw_style(styles[seat], state)
    return deals, drawn


@inner
def _gain(hands: Ints, winner: int, table: int, passes: Ints, stakes: Floats, side: int) -> float:
    """The worth of a finished play-out. `stakes[0]` applies to a loss and `stakes[1]` to a win."""
    outcome = side >> winner & 1
    partner = (winner + len(hands) // 2) % len(hands) if side & side - 1 else winner
    gain = stakes[outcome, winner, WIN]
    for seat in range(len(hands)):
        gain += stakes[outcome, seat, PASSES] * passes[seat]
        if seat != partner:
            gain += stakes[outcome, seat, CARDS] * count(hands[seat] & ~table)
    return float(gain)


@kernel
def try_moves(
    deals: Ints,
    styles: Ints,
    tables: Ints,
    seat: int,
    side: int,
    centre: int,
    runs: bool,
    merits: Floats,
    policy: Floats,
    stakes: Floats,
    state: int,
) -> Floats:
    """Play every table in `tables` out on every deal. Returns rows of (total gain, wins) for `side`, a seat mask."""
    players = deals.shape[1]
    totals, passes = np.zeros((len(tables), 2), np.float32), np.zeros(players, np.int64)
    priority, features = np.zeros(64, np.float32), np.zeros(FEATURES, np.float32)
    for sample in range(len(deals)):
        hands = deals[sample]
        for other in range(players):
            if other != seat:
                state = rank_cards(hands[other] & ~tables[0], styles[sample, other], centre, merits, priority, state)
        for option in range(len(tables)):
            for other in range(players):
                passes[other] = 0
            winner, table = seat, tables[option]
            if hands[seat] & ~table:
                after = (seat + 1) % players
                winner, table = play_out(hands, table, after, seat, centre, runs, priority, policy, features, passes)
            totals[option, 0] += _gain(hands, winner, table, passes, stakes, side)
            totals[option, 1] += side >> winner & 1
    return totals
