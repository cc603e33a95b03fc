"""Estimating each move's worth from one seat's view, by sampling and play-outs."""

import math
from collections import defaultdict
from typing import Final, NamedTuple

import numpy as np

from bot.cpu.expert import playout, tactics
from bot.cpu.expert.evidence import Chain
from bot.cpu.expert.game import bit, describe, table_mask
from bot.cpu.expert.jit import Floats, Ints
from bot.game import scoring
from bot.game.cards import PASS, Move, pips
from bot.game.games.races import Race
from bot.game.rules import Rules
from bot.game.turns import Phase
from bot.game.view import SeatView

#: Deals sampled for one decision, in a race and in the slower games. This, not the clock, is the budget.
RACE_SAMPLES, SAMPLES = 1500, 900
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


def estimate(view: SeatView, seed: int, *, thorough: bool = False) -> list[Estimate]:
    """The legal moves, best first. Unless `thorough`, only those that lasted to the final batch."""
    rules, layout, moves, start = view.rules, view.layout, view.legal_moves(), position(view)
    deals, styles = Chain(view).draw(seed, RACE_SAMPLES if isinstance(view.game, Race) else SAMPLES)
    codes = np.array([bit(layout, move) for move in moves], np.int64)
    # The first card may decide where the rows start.
    games = [
        describe(rules, layout.adding([move]) if layout.undecided and move is not PASS else layout) for move in moves
    ]
    weights, at_stake = tactics.learned(tactics.table_name(rules, view.players)), stakes(rules, view.players)

    totals, alive, tried = np.zeros((len(moves), 4)), np.arange(len(moves)), 0
    for batch in range(BATCHES):
        if batch and not thorough:
            alive = alive[np.argsort(-totals[alive, 0], kind="stable")[: max(2, math.ceil(len(alive) / 2))]]
        # Every BATCHES-th sample, so that each batch spans the whole chain.
        part, part_styles, by_game = (
            deals[batch::BATCHES].copy(),
            styles[batch::BATCHES].copy(),
            defaultdict[int, list[int]](list),
        )
        for index in alive.tolist():
            by_game[games[index].centre].append(index)
        for some in by_game.values():
            game, state = games[some[0]], seed ^ (batch + 1) << 32
            totals[some] += playout.try_moves(start, part, part_styles, codes[some], game, weights, at_stake, state)
        tried += len(part)
    placed, estimates = rules.score_kind in ("pips", "places") and not rules.teams, []
    for index in alive.tolist():
        gain, chance, score, ahead = (totals[index] / tried).tolist()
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
    """The position for a play-out, without the hands or the others' face-down cards."""
    rules, players, start = view.rules, view.players, np.zeros(playout.POSITION_SIZE, np.int64)
    start[playout.TABLE], start[playout.TURN] = table_mask(view.layout), view.seat
    start[playout.RECEIVER] = playout.NOBODY if view.receiver is None else view.receiver
    start[playout.AGAIN], start[playout.PARTNERS] = view.phase is Phase.AGAIN, rules.side(0, players)[-1]
    start[playout.NEXT_PLACE], start[playout.LAST_PLACE] = len(view.out), players - 1 - len(view.burst)
    for seat, (passes, place) in enumerate(zip(view.passes_left, view.settled_places, strict=True)):
        start[playout.PASSES + seat], start[playout.COSTS + seat] = passes or 0, (place or 1) - 1
    start[playout.COSTS + view.seat] = pips(view.discards)
    if rules.passing == "three":  # a foul costs too much to plan on, so it is weighed only as the present move
        start[playout.PASSES + view.seat] = view.choices_left
    if rules.scoring == "chips":
        start[playout.COSTS : playout.COSTS + players] = scoring.stakes(rules, players, view.dealer, view.history)
    return start
