"""A tournament's seatings, with the standings shuffled between rounds."""

import random
import time
from itertools import combinations
from typing import NamedTuple

from bot.tournaments import seating
from bot.tournaments.tournament import Bout


class Seated(NamedTuple):
    repeats: int
    seconds: float


def rounds_seated(people, rounds, seed):
    rng, bouts = random.Random(seed), []
    for stage in range(rounds):
        met, began = seating.meetings(bouts), time.process_time()
        tables = [set(table) - {None} for table in seating.seat(rng.sample(range(people), people), 4, met, rng)]
        took = time.process_time() - began
        yield Seated(sum(met[pair] > 0 for table in tables for pair in combinations(table, 2)), took)
        bouts += [Bout(stage, entry, at, 0) for at, table in enumerate(tables) for entry in table]
