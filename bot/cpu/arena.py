"""CPU levels, and people's own functions, playing each other to measure their strength."""

import json
import math
import pkgutil
import random
import statistics
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial

from bot.cpu.levels import Level, choose
from bot.game import scoring
from bot.game.cards import MalformedMove, Move
from bot.game.records import to_record
from bot.game.round import Round
from bot.game.rules import Rules
from bot.game.turns import IllegalMove
from bot.game.view import SeatView

Player = Callable[[SeatView, random.Random], Move | str]


class PlayerFailed(Exception):
    """A player raised an exception or made an illegal move. The message says where."""


@cache
def player(name: str) -> Player:
    """A level, or the function at `module:function`."""
    found: Player = partial(choose, name) if name in list(Level) else pkgutil.resolve_name(name)
    if not callable(found):
        raise TypeError("it is not a function")
    return found


@dataclass(frozen=True, slots=True)
class Arena:
    #: Each entrant's name, for `player`. They keep their order round the table, and move on one seat each round.
    entrants: tuple[str, ...]
    rules: Rules
    seed: int

    def play(self, number: int) -> list[tuple[bool, int]]:
        """Play round `number`, which depends on nothing else. Returns each entrant's (won, score or cards left)."""
        players, rng = len(self.entrants), random.Random(f"arena {self.seed} {number}")
        round_ = Round.deal(self.rules, players, players - 1, rng)
        while round_.turn is not None:
            round_ = _moved(round_, self.entrants[(round_.turn - number) % players], rng, number)
        winners, scores = scoring.winners(round_), scoring.score(round_) or scoring.points(round_)
        seats = [(entrant + number) % players for entrant in range(players)]
        return [(seat in winners, scores[seat]) for seat in seats]


def _moved(round_: Round, name: str, rng: random.Random, number: int) -> Round:
    def failure(what: str) -> PlayerFailed:
        legal = ", ".join(map(str, round_.legal_moves()))
        return PlayerFailed(
            f"In round {number + 1}, at move {len(round_.history) + 1}, {name} in seat {round_.turn} {what}\n"
            f"Its legal moves were {legal}. The position, as a record:\n{json.dumps(to_record(round_))}"
        )

    try:
        move = player(name)(round_.view(), rng)
    except (Exception, SystemExit) as error:
        frames = traceback.format_tb(error.__traceback__)[1:]
        raise failure(f"raised {error!r}:\n{''.join(frames).rstrip()}") from error
    try:
        return round_.play(move)
    except (IllegalMove, MalformedMove) as error:
        raise failure(f"chose {move!s:.40}, which is illegal: {error}.") from error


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
