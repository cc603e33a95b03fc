"""The expert as the rest of the program sees it."""

import random

from bot.cpu.exact import solves
from bot.cpu.expert import duel, search
from bot.cpu.expert.duel import Duel
from bot.cpu.expert.evidence import Chain
from bot.cpu.expert.search import Estimate
from bot.game.cards import Move
from bot.game.round import Round
from bot.game.rules import Rules
from bot.game.view import SeatView


class Expert:
    def warm_up(self, parts: int | None = None) -> None:
        """Compile the kernels now, or only the first `parts` of them, so that no move has to wait for one."""
        view = Round.deal(Rules(), 2, 1, random.Random(0)).view()
        for part in (_try_sampler, _try_play_outs, _try_solver)[:parts]:
            part(view)

    def choose(self, view: SeatView, seed: int) -> Move:
        legal = view.legal_moves()
        if len(legal) == 1:
            return legal[0]
        if solves(view.rules, view.players):
            return duel.choose(view, _state(seed))
        return search.estimate(view, _state(seed))[0].move

    def estimate(self, view: SeatView, seed: int) -> list[Estimate]:
        """Every legal move with its estimated worth, best first."""
        return search.estimate(view, _state(seed), thorough=True)

    def solve(self, view: SeatView, chaser: int | None = None) -> Duel:
        """The exact solution of a two-player position, of who goes out first."""
        if not solves(view.rules, view.players):
            raise ValueError(f"the solver does not support {view.game.name} with {view.players} players")
        return Duel(view, chaser=chaser)


def _try_sampler(view: SeatView) -> None:
    Chain(view).draw(1, 1)


def _try_play_outs(view: SeatView) -> None:
    search.estimate(view, 1)


def _try_solver(view: SeatView) -> None:
    Duel(view).winning_moves(view)
    Duel(view).trickiest(view, list(view.legal_moves()) * 2, 1)


def _state(seed: int) -> int:
    """A well-mixed, non-zero generator state."""
    return random.Random(seed).getrandbits(63) | 1
