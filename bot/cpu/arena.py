"""CPU levels playing each other, for measuring their strength."""

import math
import random
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from bot.cpu.levels import Level, choose
from bot.game import scoring
from bot.game.round import Round
from bot.game.rules import Rules


def play_round(round_: Round, levels: Sequence[Level], rng: random.Random) -> Round:
    """Play to the end with `levels[seat]` in each seat."""
    while round_.turn is not None:
        round_ = round_.play(choose(levels[round_.turn], round_.view(), rng))
    return round_


@dataclass(frozen=True, slots=True)
class Arena:
    #: Each entrant's level. The entrants keep their order round the table, and move on one seat each round.
    entrants: tuple[Level, ...]
    rules: Rules
    seed: int

    def play(self, number: int) -> list[tuple[bool, int]]:
        """Play round `number`, which depends on nothing else. Returns each entrant's (won, score)."""
        players, rng = len(self.entrants), random.Random(f"arena {self.seed} {number}")
        levels = [self.entrants[(seat - number) % players] for seat in range(players)]
        round_ = play_round(Round.deal(self.rules, players, players - 1, rng), levels, rng)
        winners, scores = scoring.winners(round_), scoring.score(round_) or (0,) * players
        seats = [(entrant + number) % players for entrant in range(players)]
        return [(seat in winners, scores[seat]) for seat in seats]


def shared_places(scores: Sequence[int]) -> list[float]:
    """Places from 1, lowest score first. Those who tie share their places: two who tie for first have 1.5 each."""
    return [sum(other < score for other in scores) + (scores.count(score) + 1) / 2 for score in scores]


def mean_interval(values: Sequence[float]) -> tuple[float, float]:
    """The 95% interval for a mean, by the normal approximation. With only one value it is infinite."""
    spread = 1.96 * statistics.stdev(values) / math.sqrt(len(values)) if len(values) > 1 else math.inf
    return statistics.fmean(values) - spread, statistics.fmean(values) + spread


def interval(wins: int, rounds: int) -> tuple[float, float]:
    """The 95% Wilson interval for a win rate."""
    z2, rate = 1.96**2, wins / rounds
    spread = math.sqrt(z2 * (rate * (1 - rate) + z2 / (4 * rounds)) / rounds)
    middle, scale = rate + z2 / (2 * rounds), 1 + z2 / rounds
    return max(0.0, (middle - spread) / scale), min(1.0, (middle + spread) / scale)
