"""Rebuilds `tactics.npz` from its seed: `python -m bot.cpu.expert.training`.

Policy gradient. At each of the learner's choices every option is played out on the same deal, which gives a far
steadier gradient than the result of the round would.
"""

import argparse
import random
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Final

import numpy as np

from bot.cpu.expert import playout, search, tactics
from bot.cpu.expert.bits import advance, below, fraction
from bot.cpu.expert.game import NO_CARD, Game, bit, describe
from bot.cpu.expert.habits import PRIOR, draw_style
from bot.cpu.expert.jit import Floats, Ints, kernel, lowest, variable
from bot.cpu.expert.position import HANDS, NOBODY, PASSES, SIGHT, TABLE, TURN
from bot.cpu.expert.tactics import FEATURES, FULL_ROWS, ROWS
from bot.game.round import Round
from bot.game.rules import Rules

SEED: Final = 7
#: Each step plays this many rounds, a part under each of several rules.
BATCH, PARTS = 4000, 8
_RACES: Final = [
    *[Rules()] * 9,
    *[Rules(ace="low")] * 3,
    *(Rules(passing="three"), Rules(game="cinquillo"), Rules(game="cinquillo", passing="three")),
    *(Rules(game="domino", start="J"), Rules(game="domino", pack="32", start="10")),
]
_PIPS: Final = [*[Rules(game="badam_satti")] * 5, Rules(game="badam_satti", passing="three")]
_SHICHI: Final = [Rules(game="shichi_narabe", joker=n == 0) for n in range(5)]
_TUNNEL: Final = [Rules(game="shichi_narabe", tunnel=True, joker=n == 0) for n in range(3)]
_MIXED: Final = (3, 4, 4, 4, 5, 6)
#: For each table of weights: the rules and numbers of seats that it learns from, and its steps.
LESSONS: Final = {
    "race_of_3": (_RACES, (3,), 700),
    "race_of_4": (_RACES, (4,), 800),
    "race_of_5": (_RACES, (5, 6, 6, 7, 8), 700),
    "race_for_pips": (_PIPS, _MIXED, 400),
    "shichi_narabe": (_SHICHI, _MIXED, 300),
    "shichi_narabe_tunnel": (_TUNNEL, _MIXED, 150),
    "ristiseiska": ([Rules(game="ristiseiska")], _MIXED, 120),
    "sjuan": ([Rules(game="sjuan")], _MIXED, 120),
    "pai_qi": ([Rules(game="pai_qi")], _MIXED, 200),
}
_MOST_OPTIONS: Final = 53
#: The share of races that are learned without sight, since the figures that people are shown come from such play.
_BLIND_SHARE: Final = 0.25


@kernel
def _deal(position: Ints, players: int, deck: Ints, lead: int, state: int) -> int:
    """Deal into a position whose hands are empty. The turn goes to the holder of `lead`, or else to seat 0."""
    position[TURN] = 0
    for dealt in range(len(deck)):
        state = advance(state)
        pick = dealt + below(state, len(deck) - dealt)
        deck[dealt], deck[pick] = deck[pick], deck[dealt]
        position[HANDS + dealt % players] |= 1 << deck[dealt] & ~position[TABLE]
        if deck[dealt] == lead:
            position[TURN] = dealt % players
    return state


@kernel
def _learn(
    start: Ints,
    players: int,
    deck: Ints,
    lead: int,
    game: Game,
    stakes: Floats,
    weights: Floats,
    gradient: Floats,
    state: int,
) -> float:
    """Play a part of a batch, adding to `gradient`. Returns the learner's mean gain."""
    styles, likings, log = np.zeros(players, np.int64), np.zeros(64, np.float32), np.zeros(playout.MAX_MOVES, np.int64)
    features, rows = np.zeros((_MOST_OPTIONS + 1, FEATURES), np.float32), np.zeros((_MOST_OPTIONS + 1, ROWS), np.int64)
    cards, chances, gains = np.zeros(_MOST_OPTIONS, np.int64), np.zeros(_MOST_OPTIONS), np.zeros(_MOST_OPTIONS)
    position, after, total, spare_features, spare_rows = start.copy(), start.copy(), 0.0, features[-1], rows[-1]
    for number in range(BATCH // PARTS):
        position[:] = start
        state, learner = _deal(position, players, deck, lead, state), number % players
        for seat in range(players):
            state = advance(state)
            styles[seat] = draw_style(PRIOR, state) if number // players % 2 else 0
            if not game.bursts:
                position[PASSES + seat] = game.choices if seat == learner else 0
        state = advance(state)
        position[SIGHT] *= fraction(state) > _BLIND_SHARE
        state = playout.draw_rivals(position, styles, learner, game, likings, state)
        _, options, _ = playout.choices(position, position[TURN], game)
        card = lead if lead != NO_CARD and not position[TABLE] else lowest(options) if options else NO_CARD
        while True:
            playout.play_out(
                position, styles, learner, card, game, likings, weights, spare_features, spare_rows, log, variable(1)
            )
            if position[TURN] == NOBODY:
                break
            kind, options, may_hold_back = playout.choices(position, learner, game)
            moves, left, weight, mean = 0, options, 0.0, 0.0
            while left or may_hold_back:
                cards[moves], value = playout.own_choice(
                    position,
                    players,
                    kind,
                    options,
                    not left,
                    game,
                    weights,
                    features[moves],
                    rows[moves],
                    left & -left,
                )
                may_hold_back, left = may_hold_back and left != 0, left & left - 1
                for index in range(len(after)):
                    after[index] = position[index]
                playout.play_out(
                    after,
                    styles,
                    learner,
                    cards[moves],
                    game,
                    likings,
                    weights,
                    spare_features,
                    spare_rows,
                    log,
                    variable(0),
                )
                chances[moves], gains[moves] = (
                    np.exp(value),
                    playout.gain(playout.outcome(after, players, learner, game), stakes),
                )
                weight, mean, moves = weight + chances[moves], mean + chances[moves] * gains[moves], moves + 1
            state = advance(state)
            luck = fraction(state) * weight
            for move in range(moves):
                push = chances[move] / weight * (gains[move] - mean / weight)
                for row in range(ROWS):
                    for feature in range(FEATURES if row < FULL_ROWS else 1):
                        gradient[rows[move, row], feature] += push * features[move, feature]
                card = cards[move] if luck >= 0 else card
                luck -= chances[move]
        total += playout.gain(playout.outcome(position, players, learner, game), stakes)
    return total / (BATCH // PARTS)


def _practise(rules: Rules, players: int, weights: Floats, gradient: Floats, rng: random.Random) -> float:
    view = Round.deal(rules, players, 0, rng).view()
    layout, lead, stakes = view.layout, rules.rulebook.lead_card(rules), search.stakes(rules, players)
    deck = np.array([bit(layout, card) for card in rules.deck], np.int64)
    stakes /= np.abs(stakes).max()
    return _learn(
        search.position(view), players, deck, bit(layout, lead) if lead else NO_CARD, describe(rules, layout),
        stakes, weights, gradient, rng.getrandbits(63) | 1,
    )  # fmt: skip


def train(name: str, share: float = 1, seed: int = SEED) -> Floats:
    """One table, by Adam with a falling rate, in this `share` of its usual steps."""
    (forms, sizes, steps), rng = LESSONS[name], random.Random(f"{name} {seed}")
    weights, mean, square = (np.zeros(tactics.TABLE_SHAPE, np.float32) for _ in range(3))
    steps, gains = max(1, round(steps * share)), []
    for step in range(1, steps + 1):
        gradient = np.zeros_like(weights)
        for rules in rng.choices(forms, k=PARTS):
            gains.append(_practise(rules, min(rng.choice(sizes), rules.seats[-1]), weights, gradient, rng))
        mean += 0.3 * (gradient - mean)
        square += 0.02 * (gradient**2 - square)
        rate = 0.06 * (1 - step / steps) + 0.001
        weights += rate * (mean / (np.sqrt(square / (1 - 0.98**step)) + 0.3) - 0.003 * weights)
        if step % 50 == 0:
            print(f"{name}, step {step} of {steps}: gain {np.mean(gains[-50 * PARTS :]):.4f}", flush=True)
    return weights.astype(np.float16)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", type=float, default=1, help="train for this many times the usual steps")
    parser.add_argument("--jobs", type=int, default=1, help="processes to use")
    parser.add_argument("--out", type=Path, default=tactics.FILE)
    args = parser.parse_args()
    with ProcessPoolExecutor(args.jobs) as pool:
        tables = dict(zip(LESSONS, pool.map(partial(train, share=args.share), LESSONS), strict=True))
    np.savez_compressed(args.out, allow_pickle=False, **tables)


if __name__ == "__main__":
    main()
