"""Two players: each hand is the other's complement, so the round can be solved from either seat."""

import threading
from typing import Final

import numpy as np

from bot.cpu.expert import bits, solver
from bot.cpu.expert.habits import habits
from bot.cpu.expert.jit import Ints
from bot.cpu.reference import merit
from bot.game.cards import PASS, Move
from bot.game.scoring import PASS_COST
from bot.game.view import SeatView

#: Nodes to spend, in a lost position, on finding the move that a rival is likeliest to answer badly.
SWINDLE_BUDGET: Final = 120_000

_thread = threading.local()


def pose(view: SeatView, chaser: int) -> tuple[Ints, int]:
    """The solver's problem for a position, and the size of the memo that it needs."""
    rules, table = view.rules, bits.table_mask(view.layout)
    own = bits.mask(view.layout, view.hand)
    hands = (own, bits.ALL & ~table & ~own)
    problem = np.zeros(solver.PROBLEM_SIZE, np.int64)
    problem[[solver.CHASER, solver.RIVAL]] = hands if chaser == view.seat else hands[::-1]
    problem[solver.CENTRE] = view.layout.centre
    problem[solver.RUNS] = rules.runs
    problem[solver.PASS_COST] = PASS_COST if rules.scoring == "chips" else 0
    problem[solver.CARD_COST] = rules.scoring == "points" or rules.card_penalty
    return problem, solver.prepare(problem, table, habits(view.layout.centre).merits)


class Duel:
    """The exact value of a position and of all that follow it, under strict passing.

    Each thread has one memo, so making a Duel ends the use of the last one made on that thread.
    """

    def __init__(self, view: SeatView, *, chaser: int | None = None) -> None:
        if not hasattr(_thread, "memo"):
            _thread.memo = np.zeros(solver.MEMO_SIZE, np.uint8)
        self._chaser = view.seat if chaser is None else chaser
        self._merits = habits(view.layout.centre).merits
        self._stack = np.empty(solver.STACK_SHAPE, np.int64)
        self._problem, size = pose(view, self._chaser)
        self._memo = _thread.memo[:size]
        self._memo.fill(0)

    def wins(self, view: SeatView, move: Move) -> bool:
        """Whether the seat to move has a forced win after making `move`."""
        return self._succeeds(view, move, solver.MUST_WIN) == (view.seat == self._chaser)

    def winning_moves(self, view: SeatView) -> list[Move]:
        return [move for move in view.legal_moves() if self.wins(view, move)]

    def cheapest_losses(self, view: SeatView, moves: list[Move]) -> list[Move]:
        """Those of the chaser's losing `moves` that cost fewest further points or chips."""
        allowance = 0
        while not (enough := [move for move in moves if self._succeeds(view, move, allowance)]):
            allowance += 1
        return enough

    def dearest_wins(self, view: SeatView, moves: list[Move]) -> list[Move]:
        """Those of the winning `moves` that cost the chaser, who is not to move, most."""
        allowance = 0
        while dearer := [move for move in moves if not self._succeeds(view, move, allowance)]:
            moves, allowance = dearer, allowance + 1
            if len(moves) == 1:
                break
        return moves

    def trickiest(self, view: SeatView, moves: list[Move], seed: int, budget: int = SWINDLE_BUDGET) -> Move:
        """The one of the chaser's losing `moves` that leaves the rival most room to go wrong."""
        if len(moves) == 1:
            return moves[0]
        tables = np.array([bits.table_after(view.layout, move) for move in moves], np.int64)
        slips = solver.count_swindles(self._problem, self._memo, self._stack, tables, self._merits, budget, seed)
        return _most_natural(view, [move for move, n in zip(moves, slips, strict=True) if n == slips.max()])

    def _succeeds(self, view: SeatView, move: Move, allowance: int) -> bool:
        mover = solver.RIVAL if view.seat == self._chaser else solver.CHASER
        table = bits.table_after(view.layout, move)
        return solver.succeeds(self._problem, self._memo, self._stack, table, mover, allowance, None)


def choose(view: SeatView, seed: int) -> Move:
    """Keep a forced win if there is one; otherwise lose least, and set what traps remain."""
    legal = view.legal_moves()
    cards: list[Move] = [move for move in legal if move is not PASS]
    duel = Duel(view)
    if view.rules.scoring == "none":
        for move in sorted(cards, key=lambda move: -_merit(view, move)):
            if duel.wins(view, move):
                return move
    elif winning := [move for move in cards if duel.wins(view, move)]:
        return _most_natural(view, Duel(view, chaser=1 - view.seat).dearest_wins(view, winning))
    elif PASS in legal and duel.wins(view, PASS):
        return PASS  # a foul that turns the round is worth its three chips
    else:
        cards = duel.cheapest_losses(view, cards)
    return duel.trickiest(view, cards, seed)


def _merit(view: SeatView, move: Move) -> int:
    return 0 if move is PASS else merit(view, move)


def _most_natural(view: SeatView, moves: list[Move]) -> Move:
    return max(moves, key=lambda move: _merit(view, move))
