"""What happened to a seat in a finished round."""

from itertools import accumulate, groupby

from bot.game.round import Round
from bot.game.turns import Act, Turn


def turns_of(round_: Round, seat: int) -> list[Turn]:
    return [turn for turn in round_.history if turn.seat == seat]


def passes(round_: Round, seat: int) -> int:
    return sum(turn.kind is Act.PASS for turn in turns_of(round_, seat))


def times_stuck(round_: Round, seat: int) -> int:
    """How often a seat passed with no card to play, in a race."""
    return sum(turn.stuck for turn in turns_of(round_, seat))


def longest_stuck(round_: Round, seat: int) -> int:
    return _longest_run([turn.stuck for turn in turns_of(round_, seat)])


def longest_laying(round_: Round, seat: int) -> int:
    return _longest_run([turn.kind is Act.LAY for turn in turns_of(round_, seat)])


def greatest_lead(round_: Round, seat: int, other: int) -> int:
    """In Fan-Tan, the most cards by which `seat` was ever nearer to going out than `other`."""
    steps = (len(turn.cards) * ((turn.seat == seat) - (turn.seat == other)) for turn in round_.history)
    return max(accumulate(steps, initial=len(round_.dealt[other]) - len(round_.dealt[seat])))


def _longest_run(flags: list[bool]) -> int:
    return max((len(list(run)) for flag, run in groupby(flags) if flag), default=0)
