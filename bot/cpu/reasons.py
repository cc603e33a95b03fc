"""Choosing what to say of a move: a claim that is true of it, and that tells it apart from other moves."""

from collections.abc import Collection, Iterable

from bot.cpu.claims import AGAINST, FOR, Claim, Option, Reason
from bot.game.cards import Move
from bot.game.view import SeatView


def why_better(view: SeatView, move: Move, worse: Collection[Move]) -> Reason | None:
    """A reason for `move` that fits none of the `worse` moves."""
    return _telling(FOR[view.check(move).kind], view, move, worse, len(worse))


def why_only(view: SeatView, move: Move) -> Reason | None:
    """A reason for the one move that wins, which fits no other legal move."""
    return why_better(view, move, _others(view, move))


def why_worse(view: SeatView, move: Move, better: Collection[Move]) -> Reason | None:
    """A fault of `move` that none of the `better` moves has."""
    return _telling(AGAINST, view, move, better, len(better))


def why_good(view: SeatView, move: Move) -> Reason | None:
    """A reason for a move that others may equal. It fits as few other legal moves as any does, and never all."""
    others = _others(view, move)
    return _telling(FOR[view.check(move).kind], view, move, others, min(len(others), 1))


def _others(view: SeatView, move: Move) -> list[Move]:
    return [other for other in view.legal_moves() if other != move]


def _telling(claims: Iterable[Claim], view: SeatView, move: Move, others: Iterable[Move], least: int) -> Reason | None:
    """Of the claims that are true of `move`, the first that is false of most `others`, and of at `least` so many."""
    option, rivals, best = Option(view, move), [Option(view, other) for other in others], None
    for claim in claims:
        if (reason := claim(option)) and (apart := sum(claim(rival) is None for rival in rivals)) >= least:
            best, least = reason, apart + 1
            if apart == len(rivals):
                break
    return best
