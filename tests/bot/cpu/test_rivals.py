from datetime import date, timedelta
from itertools import pairwise
from random import Random
from statistics import fmean

import pytest

from bot.cpu.daily import WEEK, daily_deal
from bot.cpu.levels import Level, choose
from bot.cpu.rivals import LADDER, RIVALS, first_of
from bot.game.round import Round
from bot.game.rules import Rules
from bot.tables.options import Options
from bot.tables.table import Seat
from tests.bench.daily import normal_wins
from tests.bench.ladder import wins
from tests.support.screens import table_for


@pytest.mark.parametrize("level", Level)
def test_a_full_table_of_one_level_has_no_two_alike_and_all_play_at_that_level(level):
    round_ = Round.deal(Rules(), 8, 0, Random(0))
    rivals = table_for(round_, (Seat(1), *[Seat(level=level)] * 7), Options()).rivals[1:]
    assert len({one.name for one in rivals}) == len({one.face for one in rivals}) == 7
    assert {one.rung for one in rivals} == {level.rung}


def test_a_level_plays_as_it_did_before_it_had_a_face(compiled):
    view = next(one for n in range(9) if len((one := Round.deal(Rules(), 2, 0, Random(n))).legal_moves()) > 2).view()
    for level in Level:
        assert all(first_of(level).choose(view, Random(n)) == choose(level, view, Random(n)) for n in range(8))
    assert len({rival.face for rival in RIVALS.values()}) == len(RIVALS)


@pytest.mark.slow
@pytest.mark.parametrize(("lower", "higher"), list(pairwise(LADDER)), ids=str)
def test_each_rung_beats_the_one_below(compiled, lower, higher):
    assert wins(higher, lower, 200, seed=2) > 105


@pytest.mark.slow
def test_normal_wins_most_of_mondays_deals_and_about_two_in_five_of_sundays(compiled):
    def rate(first):
        deals = [daily_deal(first + timedelta(weeks=week)) for week in range(12)]
        return fmean(normal_wins(deal, Random(attempt)) for deal in deals for attempt in range(4))

    # Deals differ, so the standard error of either rate is about 0.08.
    assert rate(date(2030, 1, 7)) == pytest.approx(WEEK[0].chance, abs=0.2)
    assert rate(date(2030, 1, 13)) == pytest.approx(WEEK[6].chance, abs=0.2)
