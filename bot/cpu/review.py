"""Going over a finished round, move by move."""

from dataclasses import dataclass
from typing import Final, Literal, NamedTuple

from bot.cpu import expert
from bot.game.cards import Move
from bot.game.round import Round
from bot.game.rules import Rules

#: Estimates closer than this are within the noise of the sampling.
NOISE: Final = 0.03


class Verdict(NamedTuple):
    """What is said of one move. Exact reviews judge both seats; estimates, only the reviewed seat's choices."""

    kind: Literal["kept", "threw", "lost", "best", "weaker", "forced", "unseen"]
    #: The moves that would have kept a win, or the expert's choice.
    better: tuple[Move, ...] = ()
    #: The estimated chances of the move made, and of the expert's choice.
    chances: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class Review:
    round: Round
    seat: int
    #: One for each move of the round.
    verdicts: tuple[Verdict, ...]
    #: Whether `seat` had a forced win at the deal. None in an estimated review.
    winnable: bool | None

    @property
    def key_moves(self) -> list[int]:
        """The moves that changed who should win, or that the expert would have bettered, by index."""
        return [index for index, verdict in enumerate(self.verdicts) if verdict.kind in ("threw", "weaker")]

    @property
    def turning_point(self) -> int:
        """The last win thrown away, or else the costliest choice, or else the first move."""

        def weight(index: int) -> float:
            chances = self.verdicts[index].chances
            return chances[1] - chances[0] if chances else index

        return max(self.key_moves, key=weight, default=0)

    @property
    def moves_held(self) -> int:
        """How many of `seat`'s moves, from its first, kept a forced win."""
        own = [v.kind for v, turn in zip(self.verdicts, self.round.history, strict=True) if turn.seat == self.seat]
        return next((index for index, kind in enumerate(own) if kind != "kept"), len(own))


def solvable(rules: Rules, players: int) -> bool:
    return players == 2 and rules.passing == "strict"


def review(round_: Round, seat: int) -> Review:
    return _exact(round_, seat) if solvable(round_.rules, round_.players) else _estimated(round_, seat)


def _exact(round_: Round, seat: int) -> Review:
    positions = round_.positions()
    opening = positions[0].view()
    duel, verdicts = expert.load().solve(opening), []
    for position, move in zip(positions, round_.moves, strict=False):
        if duel.wins(position.view(), move):
            verdicts.append(Verdict("kept"))
        else:
            winning = tuple(duel.winning_moves(position.view()))
            verdicts.append(Verdict("threw" if winning else "lost", winning))
    return Review(round_, seat, tuple(verdicts), bool(duel.winning_moves(opening)) == (opening.seat == seat))


def _estimated(round_: Round, seat: int) -> Review:
    verdicts = []
    for position, move in zip(round_.positions(), round_.moves, strict=False):
        if position.turn != seat:
            verdicts.append(Verdict("unseen"))
        elif len(position.legal_moves()) == 1:
            verdicts.append(Verdict("forced"))
        else:
            estimates = expert.load().estimate(position.view(), seed=0)
            best, made = estimates[0], next(estimate for estimate in estimates if estimate.move == move)
            weaker = best.chance - made.chance > NOISE
            verdicts.append(Verdict("weaker" if weaker else "best", (best.move,), (made.chance, best.chance)))
    return Review(round_, seat, tuple(verdicts), None)
