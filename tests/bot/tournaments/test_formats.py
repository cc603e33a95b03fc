"""Who is compared with whom in a duplicate."""

from dataclasses import replace

from bot.cpu.levels import Level
from bot.tables.options import Options
from bot.tables.table import Place
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import Bout, Entrant, State, Terms, Tournament


def points(*scores, removed=()):
    """The final points by entrant number, given each entrant's score on each deal, or None if they missed it."""
    entries = tuple(Entrant(n, n, active=n not in removed, removed=n in removed) for n in range(1, len(scores) + 1))
    bouts = tuple(
        Bout(stage, number, number, 0, score is not None, score)
        for number, own in enumerate(scores, 1)
        for stage, score in enumerate(own, 1)
    )
    event = Tournament(Place(1, 1), 1, Terms("duplicate", Options(), Level.EASY, len(scores[0])))
    event = FORMATS["duplicate"].finish(replace(event, state=State.RUNNING, entries=entries, bouts=bouts))
    return {one.entry.number: one.points for one in FORMATS["duplicate"].standings(event)}


def test_no_shows_are_neither_beaten_nor_listed():
    assert points([3], [2], [1], *[[None]] * 13) == {1: 10, 2: 5, 3: 0}


def test_a_removed_entrant_is_not_beaten():
    assert points([3], [2], [1], removed=[3]) == {1: 10, 2: 0}


def test_a_leader_gains_nothing_by_skipping_a_deal():
    assert points([5, None], [1, -9]) == {1: 10, 2: 10}
