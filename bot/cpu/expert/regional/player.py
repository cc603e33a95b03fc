"""The regional expert as Fan-Tan's sees it. A seed here is already a generator's state."""

import random

from bot.cpu.expert.duel import Duel
from bot.cpu.expert.regional import pips_duel, search
from bot.cpu.expert.search import Estimate
from bot.cpu.taught import solves
from bot.game.cards import Move
from bot.game.round import Round
from bot.game.rules import Rules
from bot.game.view import SeatView


class RegionalExpert:
    def warm_up(self) -> None:
        """Compile every kernel that these games use. All five share them."""
        view = Round.deal(Rules(game="badam_satti"), 2, 1, random.Random(0)).view()
        (lead,) = view.legal_moves()
        self.estimate(view, 1)
        pips_duel.margin(view, lead)
        Duel(view).trickiest(view, [lead, lead], 1)

    def choose(self, view: SeatView, seed: int) -> Move:
        if solves(view.rules, view.players):
            return pips_duel.choose(view, seed)
        return search.estimate(view, seed)[0].move

    def estimate(self, view: SeatView, seed: int) -> list[Estimate]:
        return search.estimate(view, seed, thorough=True)
