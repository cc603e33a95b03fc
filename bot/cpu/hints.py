"""Hints: a good move, and a reason for it if one tells it apart."""

import random
from typing import NamedTuple

from bot.cpu import expert
from bot.cpu.claims import Reason
from bot.cpu.levels import Level, choose
from bot.cpu.reasons import why_good
from bot.game.cards import Move
from bot.game.view import SeatView


class Hint(NamedTuple):
    move: Move
    reason: Reason | None


def hint(view: SeatView, level: Level) -> Hint:
    """The move that `level` would advise. Asking twice gives the same answer."""
    if level is Level.EXPERT and len(view.legal_moves()) > 1:
        return explain(view, expert.loader.load().advise(view))
    return explain(view, choose(level, view, random.Random(0)))


def explain(view: SeatView, move: Move) -> Hint:
    return Hint(move, why_good(view, move))
