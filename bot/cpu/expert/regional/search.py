"""Estimating each move's worth in a regional game, by sampling and play-outs."""

import math
from typing import Final

import numpy as np

from bot.cpu.expert import bits
from bot.cpu.expert.jit import Floats, Ints
from bot.cpu.expert.regional import playout, sampling, tactics
from bot.cpu.expert.regional.habits import DISCARD, GIVE, LAY
from bot.cpu.expert.regional.rows import SHAPES
from bot.cpu.expert.search import Estimate
from bot.game import deduction, tracing
from bot.game.cards import PASS, Move, pips
from bot.game.games.sevens import Rulebook
from bot.game.turns import Act, Phase
from bot.game.view import SeatView

#: Deals sampled for one decision. This, not the clock, is the budget.
SAMPLES: Final = 900
#: The samples are used in this many parts, and moves that trail badly are dropped between them.
BATCHES: Final = 3
#: In a game of pips the lowest total wins, so a rival who finishes ahead is counted as this many more.
PIPS_A_PLACE: Final = 40


def estimate(view: SeatView, seed: int, *, thorough: bool = False) -> list[Estimate]:
    """The legal moves, best first. Unless `thorough`, only those that lasted to the final batch."""
    moves, start = view.legal_moves(), position(view)
    deals, styles = Sampling(view).draw(seed, SAMPLES)
    codes = np.array([code(view, move) for move in moves], np.int64)
    weights, values = tactics.learned(view.rules.game), worth(view.game)

    totals, alive, tried = np.zeros((len(moves), 3)), np.arange(len(moves)), 0
    for batch in range(BATCHES):
        if batch and not thorough:
            alive = alive[np.argsort(-totals[alive] @ values, kind="stable")[: max(2, math.ceil(len(alive) / 2))]]
        part, part_styles = deals[batch::BATCHES].copy(), styles[batch::BATCHES].copy()
        totals[alive] += playout.try_moves(start, part, part_styles, codes[alive], weights, seed ^ (batch + 1) << 32)
        tried += len(part)
    means = totals / tried
    estimates = []
    for index in alive:
        score, ahead, chance = means[index].tolist()
        estimates.append(Estimate(moves[index], float(means[index] @ values), chance, 1 + ahead, score))
    return sorted(estimates, key=lambda estimate: -estimate.gain)


def worth(game: Rulebook) -> Floats:
    """What each figure of a play-out's outcome adds to a move's gain."""
    return np.array([-1.0, -PIPS_A_PLACE if game.score_kind == "pips" else 0.0, 0.0])


def code(view: SeatView, move: Move) -> int:
    return bits.NO_CARD if move is PASS else bits.bit(view.layout, move)


def position(view: SeatView) -> Ints:
    """The position for a play-out, without the hands or the others' face-down cards."""
    game, players = view.game, view.players
    start = np.zeros(playout.POSITION_SIZE, np.int64)
    start[playout.SHAPE] = SHAPES[type(view.layout)]
    start[playout.GIFTS], start[playout.DISCARDS] = game.has_gifts, game.has_discards
    start[playout.COUNTS_PASSES], start[playout.FOR_PLACES] = bool(game.pass_limit), game.score_kind == "places"
    start[playout.LEFT_AT_END] = max(n for n in range(players) if game.is_over([1] * n + [0] * (players - n)))
    start[playout.TABLE], start[playout.TURN] = bits.mask(view.layout, view.layout.cards()), view.seat
    start[playout.RECEIVER] = playout.NOBODY if view.receiver is None else view.receiver
    start[playout.AGAIN] = view.phase is Phase.AGAIN
    start[playout.NEXT_PLACE], start[playout.LAST_PLACE] = len(view.out), players - 1 - len(view.burst)
    for seat, (passes, place) in enumerate(zip(view.passes_left, view.settled_places, strict=True)):
        start[playout.PASSES + seat], start[playout.SCORES + seat] = passes or 0, (place or 1) - 1
    start[playout.SCORES + view.seat] = pips(view.discards)
    return start


class Sampling:
    """A chain of samples for a view. It starts from a round that the rules have traced."""

    def __init__(self, view: SeatView) -> None:
        layout, (dealt, history) = view.layout, tracing.possible_round(view)
        hands = [bits.mask(layout, hand.difference(view.game.laid_at_deal)) for hand in dealt]
        cards = [code(view, turn.move) for turn in history]
        for turn, card in zip(history, cards, strict=True):
            hands[turn.seat] ^= 1 << card if turn.hidden else bits.mask(layout, turn.cards)
            if turn.to is not None:
                hands[turn.to] |= 1 << card
        self._view = view
        #: The latest sample: each present hand, and each move's card.
        self.hands, self.cards = np.array(hands, np.int64), np.array(cards, np.int64)

    def draw(self, seed: int, samples: int) -> tuple[Ints, Ints]:
        """Deals that fit the view, and a style for each seat in each."""
        view, evidence = self._view, _evidence(self._view)
        hidden = [
            (when, turn.seat, turn.seat if turn.to is None else turn.to)
            for when, turn in enumerate(view.history)
            if turn.hidden and turn.secret is None
        ]
        return sampling.sample_deals(
            self.hands,
            self.cards,
            np.array(sorted(code(view, card) for card in deduction.unseen(view)), np.int64),
            np.array(hidden, np.int64).reshape(-1, 3),
            np.array([row for rows in evidence for row in rows], np.int64).reshape(-1, 3),
            np.cumsum([0, *map(len, evidence)], dtype=np.int64),
            SHAPES[type(view.layout)],
            samples,
            seed,
        )


def _evidence(view: SeatView) -> list[list[tuple[int, int, int]]]:
    """What each rival's moves tell of its hand. There is nothing to learn of a seat that has burst."""
    game, history = view.game, view.history
    evidence: list[list[tuple[int, int, int]]] = [[] for _ in view.counts]
    table, passes, again = bits.mask(view.layout, game.laid_at_deal), [game.pass_limit or 0] * view.players, False
    for when, turn in enumerate(history):
        kind, own = turn.kind, evidence[turn.seat]
        if kind is Act.LAY:
            if table:  # a forced opening tells nothing
                own.append((sampling.FREE_LAY if passes[turn.seat] else LAY, when, table))
        elif turn.hidden:
            own.append((DISCARD if turn.to is None else GIVE, when, table))
            if turn.to is not None:
                evidence[turn.to].append((sampling.RECEIVE, when, table))
        elif again or passes[turn.seat]:
            own.append((sampling.FREE_PASS, when, table))
            passes[turn.seat] -= not again
        else:
            own.append((sampling.STUCK, when, table))
        table |= bits.mask(view.layout, turn.cards)
        again = False
        if game.earns_another_move(turn):
            again = tracing.went_again(view, when)
            own.append((sampling.ABLE if again else sampling.STUCK, when, table))
    for seat in (view.seat, *view.burst):
        evidence[seat].clear()
    return evidence
