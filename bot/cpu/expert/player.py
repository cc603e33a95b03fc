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
    def warm_up(self) -> None:
        """Compile or load the kernels now, so that no move has to wait for one."""
        self.warm_up_sampler_and_solver()
        self.warm_up_play_outs()

    def warm_up_sampler_and_solver(self) -> None:
        view = _any_position()
        Chain(view).draw(1, 1)
        Duel(view).winning_moves(view)
        Duel(view).trickiest(view, list(view.legal_moves()) * 2, 1)

    def warm_up_play_outs(self) -> None:
        search.estimate(_any_position(), 1)

    def choose(self, view: SeatView, seed: int) -> Move:
        legal = view.legal_moves()
        if len(legal) == 1:
            return legal[0]
        if solves(view.rules, view.players):
            return duel.choose(view, _state(seed))
        return search.estimate(view, _state(seed))[0].move

    def advise(self, view: SeatView) -> Move:
        """The move for a hint. It is the one that `estimate` puts first, so a review never faults it."""
        if solves(view.rules, view.players):
            return duel.choose(view, _state(0), for_another=True)
        return search.estimate(view, _state(0), thorough=True)[0].move

    def estimate(self, view: SeatView) -> list[Estimate]:
        """Every legal move with its estimated worth, best first."""
        return search.estimate(view, _state(0), thorough=True, to_show=True)

    def solve(self, view: SeatView, chaser: int | None = None) -> Duel:
        """The exact solution of a two-player position, of who goes out first."""
        if not solves(view.rules, view.players):
            raise ValueError(f"the solver does not support {view.game.name} with {view.players} players")
        return Duel(view, chaser=chaser)


def _any_position() -> SeatView:
    return Round.deal(Rules(), 2, 1, random.Random(0)).view()


def _state(seed: int) -> int:
    """A well-mixed, non-zero generator state."""
    return random.Random(seed).getrandbits(63) | 1
