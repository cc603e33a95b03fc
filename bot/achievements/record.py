"""How far one person has got with each achievement."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bot.achievements.goals import ACHIEVEMENTS, Achievement
from bot.cpu import expert
from bot.cpu.rivals import Rival


class Feats(NamedTuple):
    """What one game counts towards, the name of the remark that was made on it, and what its result announced."""

    game_id: int
    finished_at: float
    names: str
    remark: str | None
    told: str = ""


class Record:
    def __init__(self, games: Sequence[Feats]) -> None:
        """`games` are oldest first."""
        self.games = games
        self._counted = defaultdict[str, list[Feats]](list)
        for game in games:
            for name in game.names.split():
                self._counted[name].append(game)
        #: Each achievement that is held, with the game that completed it.
        self.earned = {
            one: counted[one.games - 1] for one in ACHIEVEMENTS if len(counted := self._counted[one.name]) >= one.games
        }

    @property
    def untold(self) -> list[str]:
        """The names of the achievements that no result has announced."""
        told = {name for game in self.games if game.told for name in game.told.split()}
        return [one.name for one in self.earned if one.name not in told]

    def of(self, game_id: int) -> Feats | None:
        return next((game for game in reversed(self.games) if game.game_id == game_id), None)

    def progress(self, one: Achievement, streak: int) -> int:
        """How much of `one.goal` is done, for someone whose finished daily deals make this `streak`."""
        return min(streak if one.streak else len(self._counted[one.name]), one.goal - (one not in self.earned))

    def nearest(self, streak: int) -> Achievement | None:
        """The goal with the greatest share done, or else the easiest. The ladder is offered apart from this."""
        goals = (one for one in self._within_reach() if not one.rival)
        return max(goals, key=lambda one: self.progress(one, streak) / one.goal, default=None)

    @property
    def unbeaten(self) -> list[Rival]:
        """From the foot of the ladder up."""
        return [one.rival for one in self._within_reach() if one.rival]

    @property
    def next_rival(self) -> Rival | None:
        return next(iter(self.unbeaten), None)

    def _within_reach(self) -> list[Achievement]:
        no_expert = expert.loader.why_unavailable()
        return [one for one in ACHIEVEMENTS if one not in self.earned and not (one.needs_expert and no_expert)]
