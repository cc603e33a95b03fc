"""Estimating each move's worth from one seat's view, by sampling and play-outs."""

import math
from typing import Final, NamedTuple

import numpy as np

from bot.cpu.expert import playout, tactics
from bot.cpu.expert.evidence import Chain
from bot.cpu.expert.game import bit, describe, table_mask
from bot.cpu.expert.jit import Floats, Ints
from bot.cpu.expert.position import (
    AGAIN,
    COSTS,
    EQUALS,
    LAST_PLACE,
    NEXT_PLACE,
    NOBODY,
    PARTNERS,
    PASSES,
    POSITION_SIZE,
    RECEIVER,
    SIGHT,
    TABLE,
    TURN,
)
from bot.game import scoring
from bot.game.cards import PASS, Move, pips
from bot.game.games.races import Race
from bot.game.rules import Rules
from bot.game.turns import Phase
from bot.game.view import SeatView

#: Deals sampled for one decision, in a race and in the slower games. This, not the clock, is the budget.
RACE_SAMPLES, SAMPLES = 1200, 900
#: The samples are used in this many parts, and moves that trail badly are dropped between them.
BATCHES: Final = 3
#: In a game of pips the lowest total wins, so a rival who finishes ahead is counted as this many more.
PIPS_A_PLACE: Final = 40


class Estimate(NamedTuple):
    move: Move
    #: The expected gain in the table's own scoring. More is better, so a score that should be low counts against it.
    gain: float
    #: The chance that this seat's side wins the round.
    chance: float
    #: Where each seat plays for its own pips or place: the expected place from 1, ties sharing, and the expected score.
    place: float | None = None
    score: float | None = None


def estimate(view: SeatView, seed: int, *, thorough: bool = False, to_show: bool = False) -> list[Estimate]:
    """The legal moves, best first: all of them if `thorough`, and otherwise those that lasted.

    Figures `to_show` are for a table of equals. Those that rank the moves flatter this seat: in their play-outs it may
    see the hands, and its rivals play plainly and never hold back.
    """
    rules, layout, moves, start = view.rules, view.layout, view.legal_moves(), position(view)
    deals, styles = Chain(view).draw(seed, RACE_SAMPLES if isinstance(view.game, Race) else SAMPLES)
    codes = np.array([bit(layout, move) for move in moves], np.int64)
    # The first card may decide where the rows start.
    games = [
        describe(rules, layout.adding([move]) if layout.undecided and move is not PASS else layout) for move in moves
    ]
    weights, at_stake = tactics.learned(tactics.table_name(rules, view.players)), stakes(rules, view.players)

    def tried(options: Ints, batch: int) -> Floats:
        """Each option's mean outcome on every BATCHES-th sample, so that a batch spans the whole chain."""
        part, part_styles, state = deals[batch::BATCHES].copy(), styles[batch::BATCHES].copy(), seed ^ (batch + 1) << 32
        sums, centres = np.zeros((len(options), 4)), np.array([games[index].centre for index in options])
        for centre in set(centres.tolist()):
            some = options[centres == centre]
            game = games[some[0]]
            sums[centres == centre] = playout.try_moves(
                start, part, part_styles, codes[some], game, weights, at_stake, state
            )
        return sums / len(part)

    means, alive = np.zeros((len(moves), 4)), np.arange(len(moves))
    for batch in range(BATCHES):
        if batch and not thorough:
            alive = alive[np.argsort(-means[alive, 0], kind="stable")[: max(2, math.ceil(len(alive) / 2))]]
        means[alive] += tried(alive, batch) / BATCHES
    if to_show:
        start[SIGHT], start[EQUALS] = False, True
        means[:, 1:] = np.mean([tried(alive, batch) for batch in range(BATCHES)], axis=0)[:, 1:]
    placed, estimates = rules.score_kind in ("pips", "places") and not rules.teams, []
    for index in alive.tolist():
        gain, chance, score, ahead = means[index].tolist()
        estimates.append(Estimate(moves[index], gain, chance, *((1 + ahead, score) if placed else ())))
    return sorted(estimates, key=lambda estimate: -estimate.gain)


def stakes(rules: Rules, players: int) -> Floats:
    """What each figure of an outcome is worth, after a loss and after a win."""
    ours, kind = 1 + rules.teams, rules.score_kind
    loss, win = both = np.zeros((2, 4))
    if kind == "none":
        win[playout.WON], loss[playout.OWN_COST] = 1, -0.005  # cards left decide the lower places
    elif kind == "chips":
        win[playout.RIVALS_COST], loss[playout.OWN_COST] = 1, -1
    else:
        both[:, playout.OWN_COST] = -1
        both[:, playout.RIVALS_COST] = ours / (players - ours) if kind == "points" else 0
        both[:, playout.AHEAD] = -PIPS_A_PLACE if kind == "pips" else 0
    return both


def position(view: SeatView) -> Ints:
    """The position for a play-out, without the hands, or the others' face-down cards and passes by choice."""
    rules, players, start = view.rules, view.players, np.zeros(POSITION_SIZE, np.int64)
    start[TABLE], start[TURN] = table_mask(view.layout), view.seat
    start[RECEIVER] = NOBODY if view.receiver is None else view.receiver
    start[AGAIN], start[PARTNERS] = view.phase is Phase.AGAIN, rules.side(0, players)[-1]
    start[NEXT_PLACE], start[LAST_PLACE] = len(view.out), players - 1 - len(view.burst)
    start[SIGHT] = isinstance(view.game, Race)
    for seat, (passes, place) in enumerate(zip(view.passes_left, view.settled_places, strict=True)):
        start[PASSES + seat], start[COSTS + seat] = passes or 0, (place or 1) - 1
    start[COSTS + view.seat] = pips(view.discards)
    if rules.passing == "three":  # a foul costs too much to plan on, so it is weighed only as the present move
        start[PASSES : PASSES + players] = rules.choice_limit
        start[PASSES + view.seat] = view.choices_left
    if rules.scoring == "chips":
        start[COSTS : COSTS + players] = scoring.stakes(rules, players, view.dealer, view.history)
    return start
