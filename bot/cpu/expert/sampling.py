"""Sampling all that a seat has not seen: the other hands, and which cards were given or put face down.

A sample is the present hands with a card for every move. Each seat's earlier hands follow by undoing its moves.
"""

from typing import Final

import numpy as np

from bot.cpu.expert.bits import advance, below, cost, fraction, layable
from bot.cpu.expert.game import Game
from bot.cpu.expert.habits import (
    DISCARD,
    GIVE,
    HOLDING_BACK,
    LAY,
    LEAST,
    PRIOR,
    SLIPS,
    STYLES,
    WEIGHTS,
    appeal,
    draw_style,
)
from bot.cpu.expert.jit import Floats, Ints, called, count, inner, kernel, lowest, variable

#: Changes tried before the first sample, and between samples, for each unseen card.
BURN_IN: Final = 30
THINNING: Final = 0.25

# What a seat's evidence can be, beside the three kinds of choice. A FREE pass may hide a card that fits.
RECEIVE, STUCK, ABLE, FREE_PASS, FREE_LAY, TAKE_JOKER = range(3, 9)
# The columns of the evidence. MOVE is an index into the moves' cards, and MOVED has the cards that all saw come or go.
WHAT, MOVE, TABLE, MOVED = range(4)
# The columns of a hidden move. A discard is its giver's own to take.
WHEN, GIVER, TAKER = range(3)


@inner
def _chances(
    what: int, hand: int, table: int, options: int, chosen: int, game: Game
) -> tuple[float, float, float, float]:
    """How likely each style is to pick `chosen`."""
    blind, sum_a, sum_b, sum_c, made = 1 / count(options), 0.0, 0.0, 0.0, 0
    while options:
        card = lowest(options)
        options &= options - 1
        level = appeal(what, hand, table, card, game) - LEAST
        made = level if card == chosen else made
        sum_a, sum_b, sum_c = sum_a + WEIGHTS[level, 0], sum_b + WEIGHTS[level, 1], sum_c + WEIGHTS[level, 2]
    return (
        (1 - SLIPS[0]) * WEIGHTS[made, 0] / sum_a + SLIPS[0] * blind,
        (1 - SLIPS[1]) * WEIGHTS[made, 1] / sum_b + SLIPS[1] * blind,
        (1 - SLIPS[2]) * WEIGHTS[made, 2] / sum_c + SLIPS[2] * blind,
        blind,
    )


@called
def likelihood(
    hand: int, evidence: Ints, first: int, last: int, cards: Ints, game: Game
) -> tuple[float, float, float, float]:
    """How likely a seat that now holds `hand` was to play as `evidence[first:last]` says, and in each style."""
    a, b, c, d = PRIOR[0] * 1.0, PRIOR[1] * 1.0, PRIOR[2] * 1.0, PRIOR[3] * 1.0
    bluffs, possible = 0, True
    while possible and last > first:
        last -= 1
        what, chosen, table = evidence[last, WHAT], cards[evidence[last, MOVE]], evidence[last, TABLE]
        hand ^= evidence[last, MOVED]
        if GIVE <= what <= RECEIVE:
            possible = hand >> chosen & 1 == (what == RECEIVE)
            hand ^= 1 << chosen
        options = layable(hand, table, game)
        if what <= DISCARD or what == FREE_LAY:
            if what == FREE_LAY:
                what, b = LAY, b * (1 - HOLDING_BACK[1])
            elif what != LAY:
                options = (hand ^ options or hand) if what == GIVE else 0 if options else hand
            possible = possible and options >> chosen & 1 != 0
            if possible and options & options - 1:
                chances = _chances(what, hand, table, options, chosen, game)
                a, b, c, d = a * chances[0], b * chances[1], c * chances[2], d * chances[3]
        elif what == FREE_PASS and options:
            bluffs += 1
            possible = not bluffs > game.choices > 0
            a, b, c, d = a * HOLDING_BACK[0], b * HOLDING_BACK[1], c * HOLDING_BACK[2], d * HOLDING_BACK[3]
        elif STUCK <= what <= ABLE:
            possible = (options != 0) == (what == ABLE)
    return a * possible, b * possible, c * possible, d * possible


@inner
def _weigh(
    seat: int, into: int, hands: Ints, evidence: Ints, starts: Ints, cards: Ints, game: Game, fits: Floats
) -> None:
    a, b, c, d = likelihood(hands[seat], evidence, starts[seat], starts[seat + 1], cards, game)
    fits[into, 0], fits[into, 1], fits[into, 2], fits[into, 3], fits[into, STYLES] = a, b, c, d, a + b + c + d


@inner
def _any_of(cards: int, state: int) -> int:
    for _ in range(below(state, count(cards))):
        cards &= cards - 1
    return lowest(cards)


@inner
def _held_before(hand: int, evidence: Ints, cards: Ints, move: int) -> int:
    for row in range(len(evidence) - 1, -1, -1):
        if evidence[row, MOVE] < move:
            break
        if evidence[row, WHAT] <= RECEIVE:
            hand ^= 1 << cards[evidence[row, MOVE]]
    return hand


@called
def _exchange(one: int, two: int, hands: Ints, cards: Ints, hidden: Ints, first: int, last: int) -> int:
    """Exchange two cards in `hidden[first:last]`, and in the hands if that runs past its end. Returns the seats."""
    touched, both = 0, 1 << one | 1 << two
    for row in range(first, min(last, len(hidden))):
        if both >> cards[hidden[row, WHEN]] & 1:
            cards[hidden[row, WHEN]] ^= one ^ two
            touched |= 1 << hidden[row, GIVER] | 1 << hidden[row, TAKER]
    if last > len(hidden):
        for seat in range(len(hands)):
            if count(hands[seat] & both) == 1:
                hands[seat] ^= both
                touched |= 1 << seat
    return touched


def sample_deals(
    hands: Ints,
    cards: Ints,
    unseen: Ints,
    hidden: Ints,
    evidence: Ints,
    starts: Ints,
    game: Game,
    samples: int,
    state: int,
) -> tuple[Ints, Ints]:
    """Samples by Metropolis steps from `hands` and `cards`, which must fit, with a style for each seat in each.

    Seat `s` has `evidence[starts[s]:starts[s + 1]]`. A deal is the hands, then the cost of the cards hidden face down.
    """
    players = len(hands)
    deals, drawn = np.zeros((samples, 2 * players), np.int64), np.zeros((samples, players), np.int64)
    _walk(
        hands, cards, unseen, hidden, evidence, starts, game, state, np.zeros((2 * players, STYLES + 1)), deals, drawn
    )
    return deals, drawn


@kernel
def _walk(
    hands: Ints,
    cards: Ints,
    unseen: Ints,
    hidden: Ints,
    evidence: Ints,
    starts: Ints,
    game: Game,
    state: int,
    fits: Floats,
    deals: Ints,
    drawn: Ints,
) -> None:
    """`fits` has each seat's likelihood in each style and in all, and then the same for a proposed change."""
    players, unlaid = len(hands), 0
    for card in unseen:
        unlaid |= 1 << card
    for seat in range(players):
        _weigh(seat, seat, hands, evidence, starts, cards, game, fits)

    for sample in range(len(deals)):
        for _ in range(min(2, len(unseen)) + int(len(unseen) * (THINNING if sample else BURN_IN))):
            state = advance(state)
            one, first, last = unseen[below(state, len(unseen))], variable(0), len(hidden) + 1
            state = advance(state)
            two = unseen[below(state, len(unseen))]
            state = advance(state)
            row = below(state, 2 * len(hidden) + 8)
            if row < len(hidden) and hidden[row, GIVER] != hidden[row, TAKER]:
                # Another card was the gift: one that the giver had, from then on, or that the taker had, until then.
                onward = state & 1
                seat, when = hidden[row, GIVER if onward else TAKER], hidden[row, WHEN]
                held = _held_before(hands[seat], evidence[starts[seat] : starts[seat + 1]], cards, when + 1 - onward)
                state = advance(state)
                one, two = cards[when], _any_of(held, state)
                first, last = (row, last) if onward else (first, row + 1)
                if onward and not unlaid >> one & unlaid >> two & 1:
                    continue
            if one == two:
                continue

            touched, odds = _exchange(one, two, hands, cards, hidden, first, last), 1.0
            for seat in range(players):
                if touched >> seat & 1 and odds:
                    _weigh(seat, players + seat, hands, evidence, starts, cards, game, fits)
                    odds *= fits[players + seat, STYLES] / fits[seat, STYLES]
            state = advance(state)
            if odds <= fraction(state):
                _exchange(one, two, hands, cards, hidden, first, last)
                continue
            for seat in range(players):
                if touched >> seat & 1:
                    for style in range(STYLES + 1):
                        fits[seat, style] = fits[players + seat, style]

        for seat in range(players):
            state = advance(state)
            deals[sample, seat], drawn[sample, seat] = hands[seat], draw_style(fits[seat], state)
        for row in range(len(hidden)):
            if hidden[row, GIVER] == hidden[row, TAKER]:
                deals[sample, players + hidden[row, GIVER]] += cost(1 << cards[hidden[row, WHEN]], game)
