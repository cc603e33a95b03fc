"""How long a round takes to seat, in CPU time, and how often it repeats a meeting: `python -m tests.bench.seating`."""

import argparse

from bot.tournaments.tournament import MOST_ROUNDS
from tests.support.seatings import rounds_seated


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, nargs="+", default=[15, 16, 24, 32, 40, 64])
    parser.add_argument("--tournaments", type=int, default=5)
    chosen = parser.parse_args()
    for people in chosen.entrants:
        played = [list(rounds_seated(people, MOST_ROUNDS, seed)) for seed in range(chosen.tournaments)]
        slowest = max(one.seconds for rounds in played for one in rounds)
        repeating = [sum(one.repeats > 0 for one in stage) for stage in zip(*played, strict=True)]
        print(f"{people} entrants: slowest {1000 * slowest:.0f} ms; tournaments with a repeat, by round: {repeating}")


if __name__ == "__main__":
    main()
