"""Estimating each move's worth from one seat's view, by sampling and play-outs."""

import math
from typing import Final, NamedTuple

import numpy as np

from bot.cpu.expert import bits, sampling
from bot.cpu.expert.habits import habits
from bot.cpu.expert.jit import Floats, Ints
from bot.cpu.expert.playout import policy_index
from bot.game import deduction, scoring
from bot.game.cards import PASS, Move
from bot.game.view import SeatView

#: Deals sampled for one decision. This, not the clock, is the budget.
SAMPLES: Final = 1500
#: The samples are used in this many parts, and moves that trail badly are dropped between them.
BATCHES: Final = 3


class Estimate(NamedTuple):
    move: Move
    #: The expected gain in the table's own scoring. More is better, so a score that should be low counts against it.
    gain: float
    #: The chance that this seat's side wins the round.
    chance: float
    #: In the regional games, the expected place from 1, with ties sharing places, and the expected score.
    place: float | None = None
    score: float | None = None


def estimate(view: SeatView, policies: Floats, seed: int, *, thorough: bool = False) -> list[Estimate]:
    """The legal moves, best first. Unless `thorough`, only those that lasted to the final batch."""
    layout, moves = view.layout, list(view.legal_moves())
    deals, styles = sample(view, seed)
    stakes = _stakes(view)
    side = sum(1 << seat for seat in view.rules.side(view.seat, view.players))
    tables = np.array([bits.table_after(layout, move) for move in moves])
    merits, policy = habits(layout.centre).merits, policies[policy_index(view.players)]

    totals, alive, tried = np.zeros((len(moves), 2)), np.arange(len(moves)), 0
    for batch in range(BATCHES):
        if batch and not thorough:
            keep = max(2, math.ceil(len(alive) / 2))
            alive = alive[np.argsort(-totals[alive, 0], kind="stable")[:keep]]
        # Every BATCHES-th sample, so that each batch spans the whole chain.
        part, part_styles = deals[batch::BATCHES].copy(), styles[batch::BATCHES].copy()
        results = sampling.try_moves(
            part, part_styles, tables[alive], view.seat, side, layout.centre, view.rules.runs,
            merits, policy, stakes, seed ^ (batch + 1) << 32,
        )  # fmt: skip
        if moves[-1] is PASS:
            # A foul's chips are lost with the round, and come back in the pot with a win.
            fouls = alive == len(moves) - 1
            results[fouls, 0] -= scoring.FOUL_COST * (len(part) - results[fouls, 1])
        totals[alive] += results
        tried += len(part)
    estimates = [Estimate(moves[index], *(totals[index] / tried).tolist()) for index in alive]
    return sorted(estimates, key=lambda estimate: -estimate.gain)


def sample(view: SeatView, seed: int) -> tuple[Ints, Ints]:
    """Deals that fit the view, and a style for each seat in each."""
    layout, barred = view.layout, deduction.ruled_out(view)
    dealt = [bits.mask(layout, hand) for hand in deduction.possible_hands(view, barred)]
    turns: list[list[tuple[int, int]]] = [[] for _ in view.counts]
    table = 0
    for turn in view.history:
        if table or view.rules.opening == "any_seven":  # a forced opening tells nothing
            turns[turn.seat].append((table, bits.bit(layout, turn.cards[0]) if turn.cards else bits.NO_CARD))
        laid = bits.mask(layout, turn.cards)
        dealt[turn.seat] |= laid
        table |= laid
    return sampling.sample_deals(
        np.array(dealt, np.int64),
        np.array([bits.mask(layout, cards) for cards in barred], np.int64),
        bits.ALL & ~table & ~dealt[view.seat],
        np.array([turn for own in turns for turn in own], np.int64).reshape(-1, 2),
        np.cumsum([0, *map(len, turns)], dtype=np.int64),
        layout.centre,
        habits(layout.centre).weights,
        SAMPLES,
        seed,
    )


def _stakes(view: SeatView) -> Floats:
    """What a loss and a win are worth to this seat's side, by winner, by pass and by card left."""
    rules = view.rules
    ours = np.isin(np.arange(view.players), rules.side(view.seat, view.players))
    loss, win = stakes = np.zeros((2, view.players, 3), np.float32)
    if rules.scoring == "chips":
        # A winning side gains what the others put in; a losing side loses what it put in.
        paid = np.array(scoring.stakes(view.players, view.dealer, view.history))
        win[:, sampling.WIN], loss[:, sampling.WIN] = paid[~ours].sum(), -paid[ours].sum()
        win[~ours, sampling.PASSES], loss[ours, sampling.PASSES] = scoring.PASS_COST, -scoring.PASS_COST
        win[~ours, sampling.CARDS], loss[ours, sampling.CARDS] = rules.card_penalty, -rules.card_penalty
    elif rules.scoring == "points":
        stakes[:, :, sampling.CARDS] = np.where(ours, -1, ours.sum() / (~ours).sum())
    else:
        win[:, sampling.WIN] = 1
        loss[ours, sampling.CARDS] = -0.005  # cards left decide the lower places
    return stakes
