"""Nobody has power over a contest that they entered, nobody gains without playing, and every figure is counted once."""

import os

import pytest

from bot.tables import clock
from tests.support.referee import Referee
from tests.support.walk import THEMES, Walk

#: For a longer search, give more seeds in FANTAN_TEST_WALKS.
WALKS = int(os.environ.get("FANTAN_TEST_WALKS", "3"))
STEPS = {"tournaments": 120, "friends": 60, "calendar": 40}


@pytest.fixture(autouse=True)
def few_heartbeats(monkeypatch):
    """The clock's hundreds of heartbeats a day would take most of a walk's time."""
    monkeypatch.setattr(clock, "_BEAT", (7200.0, 7200.0))


async def walked(club, theme, seed, steps):
    await (walk := Walk(club, theme, seed)).start()
    referee, taken = Referee(walk), []
    while len(taken) < steps:
        if step := await walk.step():
            taken.append(step.name)
            await referee.check(step)
    assert not referee.breaches, f"{sorted(referee.breaches)} after: {' '.join(taken)}"
    return referee.judged


async def test_a_short_walk_breaks_no_rule(club):
    assert len(await walked(club, "tournaments", 100, 25)) > 3


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(WALKS))
@pytest.mark.parametrize("theme", THEMES)
async def test_no_walk_breaks_a_rule(club, theme, seed):
    assert len(await walked(club, theme, seed, STEPS[theme])) > 2
