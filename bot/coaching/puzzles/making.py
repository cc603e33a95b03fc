"""Making a puzzle from a position, with the exact solver."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from statistics import fmean
from typing import TYPE_CHECKING, Final

from bot.coaching.puzzles.puzzle import MOST_CARDS, MOST_CHOICES, Puzzle
from bot.coaching.puzzles.themes import theme_of
from bot.cpu.best_play import best_line
from bot.cpu.levels import NORMAL_HAZE, Level
from bot.cpu.reference import appeal, best_looking
from bot.game.cards import PASS, Move
from bot.game.round import Round
from bot.tables.script import Moves, Script

if TYPE_CHECKING:
    from bot.cpu.expert.duel import Duel

#: A puzzle's rating is the base, plus so much for certain failure by each level, plus so much for each turn of depth.
_BASE: Final = 550
_FOR_FAILING: Final = {Level.EASY: 300, Level.NORMAL: 450, Level.HARD: 450}
_FOR_DEPTH: Final = 30


def is_puzzle(position: Round, duel: "Duel") -> bool:
    """Whether it is late, and exactly one of several cards wins."""
    view = position.view()
    return len(view.hand) <= MOST_CARDS and len(view.legal_moves()) > 1 and len(duel.winning_moves(view)) == 1


def make(position: Round, duel: "Duel") -> Puzzle:
    """The puzzle at a position for which `is_puzzle` holds. It ends at the first choice that has no single answer."""
    solution = tuple(best_line(position, duel))
    choices = [(at, one) for at, one in _along(position, solution) if at % 2 == 0 and len(one.legal_moves()) > 1]
    pauses: list[int] = []
    for at, choice in choices[:MOST_CHOICES]:
        if not is_puzzle(choice, duel):
            break
        pauses.append(at)
    script = script_for(position, solution, pauses, duel)
    return Puzzle(position, script, _rating(position, script), theme_of(position, solution[0]))


def script_for(position: Round, solution: Moves, pauses: Sequence[int], duel: "Duel") -> Script:
    lines = [
        (*solution[:at], move, *best_line(choice.play(move), duel))
        for at, choice in _along(position, solution)
        if at in pauses
        for move in choice.legal_moves()
        if move != solution[at]
    ]
    return Script((solution, *lines), tuple(pauses))


def _along(position: Round, line: Moves) -> Iterator[tuple[int, Round]]:
    """The position before each move of a line. Two seats take turns, so the first mover's are at even indexes."""
    return enumerate(accumulate(line[:-1], Round.play, initial=position))


def chance(level: Level, position: Round, move: Move) -> float:
    """How often a level below the expert makes this move."""
    view = position.view()
    if level is Level.HARD:
        return (move in best_looking(view)) / len(best_looking(view))
    weights = {card: 1 if level is Level.EASY else math.exp(appeal(view, card) / NORMAL_HAZE) for card in view.fitting}
    return sum(weight for card, weight in weights.items() if card == move) / sum(weights.values())


def _rating(position: Round, script: Script) -> int:
    solution = script.lines[0]
    choices = [(one, solution[at]) for at, one in _along(position, solution) if at in script.pauses]
    failing = sum(
        points * (1 - math.prod(chance(level, *choice) for choice in choices)) for level, points in _FOR_FAILING.items()
    )
    # How deep the reason lies: the player's turns from a wrong first card until they are stuck, or the round is lost.
    own_moves = [line[::2] for line in script.lines[1:] if line[0] != solution[0]]
    depth = fmean(moves.index(PASS) if PASS in moves else len(moves) for moves in own_moves)
    return round(_BASE + failing + _FOR_DEPTH * depth)
