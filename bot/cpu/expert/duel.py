"""Two players in a race: each hand is the other's complement, so the round can be solved from either seat."""

import threading
from typing import Final

import numpy as np

from bot.cpu.expert import solver
from bot.cpu.expert.game import Game, describe, mask, table_mask
from bot.cpu.reference import cards_if_any, natural_first
from bot.game import deduction
from bot.game.cards import PASS, Move
from bot.game.layout import Layout
from bot.game.view import SeatView

#: Nodes to spend, in a lost position, on finding the move that a rival is likeliest to answer badly.
SWINDLE_BUDGET: Final = 120_000

_thread = threading.local()


class Duel:
    """The exact value of a position and of all that follow it.

    Each thread has one memo, so a Duel starts afresh if another has searched on that thread since it did.
    """

    def __init__(
        self, view: SeatView, *, chaser: int | None = None, by_cost: bool = False, rival_passes: bool = True
    ) -> None:
        """Only a Duel that is `by_cost` can tell what a loss costs. Without `rival_passes`, only the chaser may."""
        self._root, self._chaser = view, view.seat if chaser is None else chaser
        self._stack = np.empty(solver.STACK_SHAPE, np.int64)
        self._by_pips = by_cost and view.rules.score_kind == "pips"
        # With chips, the best score would have a winner pass with its last card, to make the loser pay for more turns.
        self._tries_passes = bool(view.rules.choice_limit) and not (by_cost and view.rules.score_kind == "chips")
        self._rival_passes = rival_passes
        self._game: Game | None = None

    def wins(self, view: SeatView, move: Move) -> bool:
        """Whether the seat to move has a forced win after making `move`."""
        return self._succeeds(view, move, solver.MUST_WIN) == (view.seat == self._chaser)

    def winning_moves(self, view: SeatView) -> list[Move]:
        return [move for move in view.legal_moves() if self.wins(view, move)]

    def loss(self, view: SeatView, move: Move) -> int:
        """What the rest of a lost round costs the chaser, after `move` and best play on both sides."""
        # Most losses are small, and a small allowance is the quicker to test.
        low, high = solver.MUST_WIN, 8 if self._by_pips else 0
        while not self._succeeds(view, move, high):
            low, high = high, 2 * high if self._by_pips else high + 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self._succeeds(view, move, middle) else (middle, high)
        return high

    def cheapest_losses(self, view: SeatView, moves: list[Move]) -> list[Move]:
        """Those of the chaser's losing `moves` that cost least."""
        cheapest, least = list[Move](), 0
        for move in moves if self._tries_passes else cards_if_any(moves):
            if not cheapest or self._succeeds(view, move, least - 1):
                cheapest, least = [move], self.loss(view, move)
            elif self._succeeds(view, move, least):
                cheapest.append(move)
        return cheapest

    def dearest_win(self, view: SeatView, moves: list[Move]) -> Move:
        """The first of the winning `moves` that costs the chaser, who is not to move, most."""
        best, *others = moves if self._tries_passes else cards_if_any(moves)
        dearest = self.loss(view, best) if others else 0
        for move in others:
            if not self._succeeds(view, move, dearest):
                best, dearest = move, self.loss(view, move)
        return best

    def trickiest(self, view: SeatView, moves: list[Move], seed: int, budget: int = SWINDLE_BUDGET) -> Move:
        """The one of the chaser's losing `moves` that leaves the rival most room to go wrong."""
        moves = cards_if_any(moves)
        if len(moves) == 1 or view.layout.undecided:
            return natural_first(view, moves)[0]
        game = self._posed(view.layout, self._spare(view, moves[0]))
        tables = np.array([table_mask(_after(view, move)) for move in moves], np.int64)
        slips, likings = np.zeros_like(tables), np.zeros(64, np.float32)
        solver.count_swindles(self._problem, self._memo, self._stack, tables, slips, likings, game, budget, seed)
        return natural_first(view, [move for move, n in zip(moves, slips, strict=True) if n == slips.max()])[0]

    def _succeeds(self, view: SeatView, move: Move, allowance: int) -> bool:
        mover, layout = solver.RIVAL if view.seat == self._chaser else solver.CHASER, _after(view, move)
        game = self._posed(layout, self._spare(view, move))
        return solver.succeeds(self._problem, self._memo, self._stack, table_mask(layout), mover, allowance, game)

    def _spare(self, view: SeatView, move: Move) -> int:
        """The passes by choice that count after `move`. One can answer another, so they cancel out in pairs."""
        if not self._tries_passes:
            return 0
        left = view.choices_left - (move is PASS and bool(view.fitting)), deduction.rival_choices_left(view)
        chaser, rival = left if view.seat == self._chaser else left[::-1]
        rival *= self._rival_passes
        cancelled = min(chaser, rival)
        return chaser - cancelled | rival - cancelled << 2

    def _posed(self, layout: Layout, spare: int) -> Game:
        """Set the problem up for a search from `layout`: afresh, if a first card starts the rows at another rank."""
        root = self._root
        game = describe(root.rules, layout)
        if game is not self._game or getattr(_thread, "user", None) is not self._stack:
            _thread.user = self._stack
            table, own = table_mask(root.layout), mask(root.layout, root.hand)
            hands, self._game = (own, game.pack & ~table & ~own), game
            self._problem = np.zeros(solver.PROBLEM_SIZE, np.int64)
            self._problem[[solver.CHASER, solver.RIVAL]] = hands if self._chaser == root.seat else hands[::-1]
            self._problem[solver.WIDE] = self._by_pips or self._tries_passes
            size = solver.prepare(self._problem, table, game)
            if size > solver.MEMO_SIZE:
                self._memo = np.zeros(size, np.uint8)  # only the pages that are used take memory
            else:
                if not hasattr(_thread, "memo"):
                    _thread.memo = np.zeros(solver.MEMO_SIZE, np.uint8)
                self._memo = _thread.memo[:size]
                self._memo.fill(0)
        self._problem[solver.SPARE] = spare
        return game


def choose(view: SeatView, seed: int, *, for_another: bool = False) -> Move:
    """Keep a forced win if there is one, for the best score; otherwise lose least, and set what traps remain."""
    moves, scored = natural_first(view, view.legal_moves()), view.rules.score_kind in ("points", "chips", "pips")
    race = Duel(view)
    winning = (move for move in moves if race.wins(view, move))
    if first := next(winning, None):
        others = list(winning) if scored else []
        return Duel(view, chaser=1 - view.seat, by_cost=True).dearest_win(view, [first, *others])
    may_gamble = view.rules.choice_limit and not (scored and for_another)  # never with someone else's score
    if may_gamble and deduction.rival_choices_left(view) == view.rules.choice_limit:
        # Many players never pass by choice, and until this one does, a win against them is worth playing for.
        gamble = Duel(view, rival_passes=False)
        if hopeful := next((move for move in moves if gamble.wins(view, move)), None):
            return hopeful
    if scored:
        moves = Duel(view, by_cost=True).cheapest_losses(view, moves)
    return race.trickiest(view, moves, seed)


def _after(view: SeatView, move: Move) -> Layout:
    return view.layout if move is PASS else view.layout.reaching(move)
