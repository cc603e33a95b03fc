"""Trains the play-out policy: `python -m bot.cpu.expert.training` rewrites `policy.npy`.

Policy gradient against a mix of styles. At each of the learner's choices every legal card is played out on
the same deal, which gives a far steadier gradient than the result of the round would.
"""

import argparse
from pathlib import Path
from typing import Final

import numpy as np

from bot.cpu.expert.bits import advance, below, fitting
from bot.cpu.expert.habits import PRIOR, draw_style, favourite, habits, rank_cards
from bot.cpu.expert.jit import Floats, Ints, kernel, lowest
from bot.cpu.expert.playout import FEATURES, POLICY_SHAPE, appeal, describe, lines, play_out

POLICY_FILE: Final = Path(__file__).with_name("policy.npy")
SEED: Final = 7
BATCH: Final = 4000
#: The table sizes that each policy learns from.
SEATS: Final = ((3,), (4,), (5, 6, 6, 7, 8))


@kernel
def _deal(hands: Ints, deck: Ints, state: int) -> int:
    hands[:] = 0
    for dealt in range(52):
        state = advance(state)
        pick = dealt + below(state, 52 - dealt)
        deck[dealt], deck[pick] = deck[pick], deck[dealt]
        hands[dealt % len(hands)] |= 1 << deck[dealt]
    return state


@kernel
def _learn(policy: Floats, gradient: Floats, players: int, centre: int, merits: Floats, state: int) -> float:
    """Play a batch of rounds, adding to `gradient`. Returns the share that the learner won."""
    deck = np.array([16 * suit + place for suit in range(4) for place in range(13)])
    hands, passes = np.zeros(players, np.int64), np.zeros(players, np.int64)
    priority, features = np.zeros(64, np.float32), np.zeros(FEATURES, np.float32)
    cards, chances, won = np.zeros(8, np.int64), np.zeros(8), np.zeros(8)
    wins = 0
    for number in range(BATCH):
        state = _deal(hands, deck, state)
        for other in range(players):
            state = advance(state)
            state = rank_cards(hands[other], draw_style(PRIOR, state), centre, merits, priority, state)
        seat, turn, table = number % players, 0, 0
        while True:
            hand, after = hands[turn] & ~table, (turn + 1) % players
            moves = hand & fitting(table, centre)
            if turn == seat and moves & moves - 1:
                options = 0
                while moves:
                    cards[options] = lowest(moves)
                    moves &= moves - 1
                    tried = table | 1 << cards[options]
                    winner, _ = play_out(hands, tried, after, seat, centre, False, priority, policy, features, passes)
                    won[options] = winner == seat
                    options += 1
                state = advance(state)
                luck = below(state, 65536) / 65536
                table |= 1 << _nudge(policy, gradient, hands, seat, table, centre, cards[:options], won, chances, luck)
            elif moves:
                table |= 1 << favourite(moves, priority)
            if not hand & ~table:
                wins += turn == seat
                break
            turn = after
    return wins / BATCH


@kernel
def _nudge(
    policy: Floats,
    gradient: Floats,
    hands: Ints,
    seat: int,
    table: int,
    centre: int,
    cards: Ints,
    won: Floats,
    chances: Floats,
    luck: float,
) -> int:
    """Add one choice's gradient, and return a card drawn from the policy."""
    features = np.zeros(FEATURES, np.float32)
    longest = describe(hands, seat, table, centre, features)
    total, expected = 0.0, 0.0
    for option, card in enumerate(cards):
        first, second = lines(hands[seat], card, centre)
        chances[option] = np.exp(np.float64(appeal(policy, features, first, second, longest)))
        total += chances[option]
        expected += chances[option] * won[option]
    chosen = cards[0]
    for option, card in enumerate(cards):
        first, second = lines(hands[seat], card, centre)
        appeal(policy, features, first, second, longest)
        push = chances[option] / total * (won[option] - expected / total)
        for feature in range(FEATURES):
            gradient[first, feature] += push * features[feature]
            gradient[second, feature] += push * features[feature]
        chosen = card if luck >= 0 else chosen
        luck -= chances[option] / total
    return int(chosen)


def train(seats: tuple[int, ...], steps: int, seed: int) -> Floats:
    """One policy, by Adam with a falling rate. A third of the batches have aces low."""
    rng = np.random.default_rng(seed)
    policy, mean, square = (np.zeros(POLICY_SHAPE[1:], np.float32) for _ in range(3))
    recent = []
    for step in range(1, steps + 1):
        centre, gradient = 6 if step % 3 == 0 else 5, np.zeros_like(policy)
        players, state = int(rng.choice(seats)), int(rng.integers(1, 2**63))
        recent.append(_learn(policy, gradient, players, centre, habits(centre).merits, state))
        gradient[0] = 0
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        rate = 0.03 * (1 - step / steps) + 0.001
        policy += rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 0.05) - 0.003 * policy)
        if step % 500 == 0:
            print(f"seats {seats}, step {step}: won {np.mean(recent[-500:]):.2%}", flush=True)
    return policy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=3000, help=f"batches of {BATCH} rounds for each policy")
    parser.add_argument("--out", type=Path, default=POLICY_FILE)
    args = parser.parse_args()
    np.save(args.out, np.stack([train(seats, args.steps, SEED) for seats in SEATS]).astype(np.float16))


if __name__ == "__main__":
    main()
