"""The expert as the rest of the program sees it."""

import random
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from bot.cpu import taught
from bot.cpu.expert import duel, search
from bot.cpu.expert.duel import Duel
from bot.cpu.expert.search import Estimate
from bot.cpu.taught import solves
from bot.game.cards import Move
from bot.game.round import Round
from bot.game.rules import Rules
from bot.game.view import SeatView

if TYPE_CHECKING:
    from bot.cpu.expert.regional.player import RegionalExpert


class Expert:
    def __init__(self) -> None:
        self._policies = np.load(Path(__file__).with_name("policy.npy")).astype(np.float32)

    @cached_property
    def regional(self) -> "RegionalExpert":
        """The first use is slow, so keep it off the event loop."""
        from bot.cpu.expert.regional.player import RegionalExpert

        return RegionalExpert()

    def warm_up(self) -> None:
        """Compile Fan-Tan's kernels now, so that no move has to wait for one."""
        view = Round.deal(Rules(), 2, 1, random.Random(0)).view()
        self.solve(view).winning_moves(view)
        self.solve(view).trickiest(view, list(view.legal_moves()) * 2, 1)
        self.estimate(view, 1)

    def choose(self, view: SeatView, seed: int) -> Move:
        legal = view.legal_moves()
        if len(legal) == 1:
            return legal[0]
        if _is_regional(view):
            return self.regional.choose(view, _state(seed))
        if view.players == 2:
            return duel.choose(view, _state(seed))
        return search.estimate(view, self._policies, _state(seed))[0].move

    def estimate(self, view: SeatView, seed: int) -> list[Estimate]:
        """Every legal move with its estimated worth, best first."""
        if _is_regional(view):
            return self.regional.estimate(view, _state(seed))
        return search.estimate(view, self._policies, _state(seed), thorough=True)

    def solve(self, view: SeatView, chaser: int | None = None) -> Duel:
        """The exact solution of a two-player position, of who goes out first."""
        if not solves(replace(view.rules, passing="strict"), view.players):
            raise ValueError(f"the solver does not support {view.game.name} with {view.players} players")
        return Duel(view, chaser=chaser)


def _is_regional(view: SeatView) -> bool:
    if not taught.knows(view.rules):
        raise ValueError(f"the expert has not been taught these rules of {view.game.name}")
    return view.rules.game in taught.REGIONAL_GAMES


def _state(seed: int) -> int:
    """A well-mixed, non-zero generator state."""
    return random.Random(seed).getrandbits(63) | 1
