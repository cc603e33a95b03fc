"""Ratings: openskill's Bradley-Terry model, with the CPU levels as fixed anchors."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import Final, NamedTuple

from openskill.models import BradleyTerryFull

from bot.cpu.ladders import LADDERS
from bot.cpu.levels import Level
from bot.cpu.rivals import Rival

#: Rated games before a rating stops being provisional.
ESTABLISHED_AFTER: Final = 10
#: How often each level beats the one below it, one on one, in the arena.
LADDER: Final = {Level.NORMAL: 0.745, Level.HARD: 0.763, Level.EXPERT: 0.755}

#: The lowest rating of each named tier.
TIERS: Final = {"bronze": -math.inf, "silver": 1000, "gold": 1150, "platinum": 1300, "legend": 1500}

_MODEL: Final = BradleyTerryFull(tau=0.25)


class Skill(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma

    @property
    def rating(self) -> int:
        """On a scale like Elo's, where a newcomer has 1000."""
        return round(1000 + 30 * (self.mu - _MODEL.mu))

    def at(self, rating: int) -> "Skill":
        """The same skill, moved by whole points to this rating."""
        return self._replace(mu=self.mu + (rating - self.rating) / 30)


def tier_of(rating: int) -> str:
    return [name for name, lowest in TIERS.items() if rating >= lowest][-1]


@cache
def anchors(game: str) -> dict[Level, Skill]:
    """The fixed skill of each level in a game."""
    gaps = [math.sqrt(2) * _MODEL.beta * math.log(rate / (1 - rate)) for rate in LADDERS.get(game, LADDER).values()]
    # A newcomer starts midway between easy and normal.
    return {level: Skill(_MODEL.mu - gaps[0] / 2 + sum(gaps[: level.rung]), 0.01) for level in Level}


def _anchor(rival: Rival, game: str) -> Skill:
    """A character's fixed skill: its level's, moved by its share of the step to the next."""
    own, *above = list(anchors(game).values())[rival.level.rung :]
    return own._replace(mu=own.mu + rival.offset * (above[0].mu - own.mu)) if rival.offset else own


def _ceiling(rivals: Sequence[Skill | Rival], game: str) -> float:
    """The highest `mu` that a win can give: that of the level above a CPU rival. No cap for people or `expert`."""
    above = [[one for one in Level if isinstance(rival, Rival) and one.rung > rival.rung] for rival in rivals]
    return max(anchors(game)[levels[0]].mu if levels else math.inf for levels in above)


def at_ceiling(skill: Skill, rivals: Sequence[Skill | Rival], game: str) -> bool:
    """Whether no win over these rivals can lift the rating."""
    ceiling = _ceiling(rivals, game)
    return ceiling < math.inf and skill.rating >= Skill(ceiling).rating


def rate(
    players: Sequence[Skill | Rival],
    sides: Sequence[Sequence[int]],
    places: Sequence[int],
    seat: int,
    *,
    weights: Mapping[int, float] | None = None,
    game: str = "fan_tan",
    capped: bool = True,
) -> Skill:
    """A person's skill after a game. `sides[seat]` is the seat and its partner.

    The game is rated as a duel with each rival, and the changes are averaged. So a table of eight moves a
    rating no more than a table of two, and ties need no special case. `weights` names the rivals who
    count, each with the share of its change that is kept.
    """
    skills = [_anchor(player, game) if isinstance(player, Rival) else player for player in players]
    before, outcomes = skills[seat], []
    weights = weights or {other: 1 for other in range(len(players)) if other not in sides[seat]}
    for rival, weight in weights.items():
        teams = [[_MODEL.rating(*skills[member]) for member in sides[one]] for one in (seat, rival)]
        after = _MODEL.rate(teams, ranks=[places[seat], places[rival]])[0][0]
        ceiling = _ceiling([players[member] for member in sides[rival]], game) if capped else math.inf
        full = Skill(min(after.mu, max(before.mu, ceiling)), after.sigma)
        outcomes.append(Skill(*(was + weight * (now - was) for was, now in zip(before, full, strict=True))))
    return Skill(fmean(skill.mu for skill in outcomes), fmean(skill.sigma for skill in outcomes))
