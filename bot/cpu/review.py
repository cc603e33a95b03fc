"""Going over a finished round, move by move."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Final, Literal, NamedTuple

from bot.cpu import expert
from bot.cpu.best_play import best_line
from bot.cpu.claims import Reason
from bot.cpu.exact import solves
from bot.cpu.reasons import why_better, why_good
from bot.cpu.reference import cards_if_any
from bot.game.cards import Move
from bot.game.round import Round
from bot.game.view import SeatView

#: Estimates closer than this are within the sampling noise: NOISE for win chances, PLACE_NOISE for expected places.
NOISE: Final = 0.03
PLACE_NOISE: Final = 0.06
_MOST_POSITIONS: Final = 400
#: How many moves of a winning line are shown.
_LINE: Final = 8


class Verdict(NamedTuple):
    """The judgement on one move. An exact review judges both seats; an estimated one, only the reviewed seat."""

    #: A move is "ahead" if the expert ranks another first, but its own figure is clearly the better.
    kind: Literal["kept", "threw", "lost", "best", "ahead", "weaker", "forced", "unseen"]
    #: The moves that would have kept a win, or the expert's choice.
    better: tuple[Move, ...] = ()
    #: The estimated chances of the move made, and of the expert's choice.
    chances: tuple[float, float] | None = None
    #: In a game played for places: the expected place after the move made, and after the expert's choice.
    places: tuple[float, float] | None = None
    #: For a win that the reviewed seat threw away, if no reason tells a better move from it: how best play begins.
    line: tuple[Move, ...] = ()


@dataclass(frozen=True, slots=True)
class Review:
    round: Round
    seat: int
    #: One for each move of the round.
    verdicts: tuple[Verdict, ...]
    #: Whether `seat` had a forced win at the deal. None in an estimated review.
    winnable: bool | None
    #: The moves that had an alternative, by index.
    choices: tuple[int, ...] = ()
    #: For an exact review of a round cut short: whether `seat` had a forced win when it stopped.
    still_winnable: bool | None = None
    #: The index of the first move that is judged. `winnable` is about the position before it.
    start: int = 0
    #: The moves that were made for a person, and those that followed a hint given without the expert, by index.
    unchosen: frozenset[int] = frozenset()
    hinted: frozenset[int] = frozenset()

    def excuses(self, index: int) -> bool:
        """Whether a move of `seat`'s is not to be held against its player."""
        return self.round.history[index].seat == self.seat and index in self.unchosen | self.hinted

    def why(self, before: SeatView) -> tuple[Move, Reason] | None:
        """The move to explain at one of `seat`'s own choices, and its reason: a better move, or else the one made."""
        index = len(before.history)
        verdict, made = self.verdicts[index], self.round.moves[index]
        if before.seat != self.seat or index not in self.choices or index in self.unchosen or verdict.kind == "lost":
            return None
        if verdict.kind in ("threw", "weaker"):
            return None if index in self.hinted else _why_not(before, made, verdict.better)
        return (made, reason) if (reason := why_good(before, made)) else None

    @property
    def steps(self) -> list[int]:
        """The moves worth stopping at: `seat`'s own choices, and any slip of the rival's."""
        own = {index for index in self.choices if self.round.history[index].seat == self.seat}
        return sorted((own - self.unchosen).union(self.key_moves))

    @property
    def key_moves(self) -> list[int]:
        """The moves that changed who should win, and the player's own that the expert would have bettered."""
        judged = enumerate(self.verdicts[self.start :], self.start)
        return [at for at, one in judged if one.kind == "threw" or (one.kind == "weaker" and not self.excuses(at))]

    def since(self, start: int) -> "Review":
        """The review of a practice, which takes no account of the `start` moves that were made before it began."""
        winnable = self.winnable
        if winnable is not None and start < len(self.verdicts):
            winnable = (self.verdicts[start].kind != "lost") == (self.round.history[start].seat == self.seat)
        return replace(self, winnable=winnable, choices=tuple(at for at in self.choices if at >= start), start=start)

    @property
    def turning_point(self) -> int:
        """The last win thrown away, or else the costliest choice, or else the first choice."""

        def weight(index: int) -> float:
            chances, places = self.verdicts[index].chances, self.verdicts[index].places
            return places[0] - places[1] if places else chances[1] - chances[0] if chances else index

        return max(self.key_moves, key=weight, default=next(iter(self.steps), len(self.verdicts) - 1))

    @property
    def moves_held(self) -> int:
        """How many of `seat`'s moves, from its first, kept a forced win."""
        own = [v.kind for v, turn in zip(self.verdicts, self.round.history, strict=True) if turn.seat == self.seat]
        return next((index for index, kind in enumerate(own) if kind != "kept"), len(own))


def _why_not(view: SeatView, made: Move, better: tuple[Move, ...]) -> tuple[Move, Reason] | None:
    return next(((move, reason) for move in cards_if_any(better) if (reason := why_better(view, move, [made]))), None)


def review(round_: Round, seat: int) -> Review:
    return _exact(round_, seat) if solves(round_.rules, round_.players) else _estimated(round_, seat)


def _exact(round_: Round, seat: int) -> Review:
    positions = round_.positions()
    opening = positions[0].view()
    duel, verdicts = expert.loader.load().solve(opening), []
    for position, move in zip(positions, round_.moves, strict=False):
        if duel.wins(position.view(), move):
            verdicts.append(Verdict("kept"))
        else:
            winning = tuple(duel.winning_moves(position.view()))
            unexplained = winning and position.turn == seat and not _why_not(position.view(), move, winning)
            line = tuple(islice(best_line(position, duel), _LINE)) if unexplained else ()
            verdicts.append(Verdict("threw" if winning else "lost", winning, line=line))

    def can_win(view: SeatView) -> bool:
        return bool(duel.winning_moves(view)) == (view.seat == seat)

    unfinished = None if round_.turn is None else can_win(round_.view())
    return Review(round_, seat, tuple(verdicts), can_win(opening), _choices(positions), unfinished)


def _choices(positions: list[Round]) -> tuple[int, ...]:
    return tuple(index for index, position in enumerate(positions[:-1]) if len(position.legal_moves()) > 1)


def decided(round_: Round) -> bool:
    """Whether no choice left to the seat to move can change who wins against perfect play. False if in doubt.

    It is for strict passing.
    """
    seat, duel = round_.turn, expert.loader.load().solve(round_.view())
    if not duel.winning_moves(round_.view()):
        return True
    waiting, seen = [round_], set[object]()
    while waiting and len(seen) < _MOST_POSITIONS:
        position = waiting.pop()
        if position.turn is not None and (key := (position.layout, position.turn)) not in seen:
            seen.add(key)
            legal = position.legal_moves()
            if position.turn == seat and not all(duel.wins(position.view(), move) for move in legal):
                return False
            waiting += map(position.play, legal)
    return not waiting


def _estimated(round_: Round, seat: int) -> Review:
    positions, verdicts = round_.positions(), []
    for position, move in zip(positions, round_.moves, strict=False):
        if position.turn != seat:
            verdicts.append(Verdict("unseen"))
        elif len(position.legal_moves()) == 1:
            verdicts.append(Verdict("forced"))
        else:
            ranked = expert.loader.load().estimate(position.view())
            best, made = ranked[0], next(estimate for estimate in ranked if estimate.move == move)
            places = (made.place, best.place) if made.place and best.place else None
            behind = (places[0] - places[1]) / PLACE_NOISE if places else (best.chance - made.chance) / NOISE
            verdict = Verdict("best", (best.move,), (made.chance, best.chance), places)
            verdicts.append(verdict._replace(kind="weaker" if behind > 1 else "ahead" if behind < -1 else "best"))
    return Review(round_, seat, tuple(verdicts), None, _choices(positions))
