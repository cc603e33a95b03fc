"""Each rival of the ladder against the one below, one on one: `python -m tests.bench.ladder`.

Each deal is played twice, with the seats exchanged.
"""

import argparse
import random
from itertools import pairwise

from bot.cpu import expert
from bot.cpu.arena import interval
from bot.cpu.rivals import LADDER
from bot.game.round import Round
from bot.game.rules import Rules


def wins(rival, other, rounds, seed):
    won = 0
    for number in range(rounds):
        rng, seat = random.Random(f"ladder {seed} {number // 2}"), number % 2
        round_ = Round.deal(Rules(), 2, 1, rng)
        while round_.turn is not None:
            round_ = round_.play((rival if round_.turn == seat else other).choose(round_.view(), rng))
        won += round_.winner == seat
    return won


def main(rounds, seed):
    expert.loader.warm_up()
    for lower, higher in (*pairwise(LADDER), (LADDER[0], LADDER[3])):
        low, high = interval(won := wins(higher, lower, rounds, seed), rounds)
        print(f"{higher} beats {lower}: {won / rounds:.1%} ({low:.1%} to {high:.1%})", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    main(**vars(parser.parse_args()))
