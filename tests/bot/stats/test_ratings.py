from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from bot.cpu.levels import Level
from bot.cpu.rivals import LADDER, first_of
from bot.stats.ratings import Skill, anchors, rate, tier_of


def alone(players):
    return [(seat,) for seat in range(players)]


@given(st.lists(st.integers(0, 3), min_size=2, max_size=8))
def test_tied_players_move_alike_and_are_never_rated_below_those_they_beat(figures):
    places = [1 + sum(other < figure for other in figures) for figure in figures]
    after = [rate([Skill()] * len(places), alone(len(places)), places, seat).mu for seat in range(len(places))]
    for place, mu in zip(places, after, strict=True):
        for other_place, other_mu in zip(places, after, strict=True):
            assert (abs(mu - other_mu) < 1e-9) if place == other_place else (mu > other_mu) == (place < other_place)


def test_partners_rise_and_fall_together():
    sides = [(seat, (seat + 2) % 4) for seat in range(4)]
    after = [rate([Skill()] * 4, sides, [1, 2, 1, 2], seat).rating for seat in range(4)]
    assert after[0] == after[2]
    assert after[1] == after[3]
    assert after[0] > 1000
    assert after[1] < 1000


def record(rival, results):
    skill, rival = Skill(), first_of(rival) if isinstance(rival, Level) else rival
    for won in results:
        skill = rate([skill, rival], alone(2), [2 - won, 1 + won], 0)
    return skill.rating


def test_beating_easy_a_hundred_times_cannot_top_the_board():
    assert 1000 < record(Level.EASY, [True] * 100) <= anchors("fan_tan")[Level.NORMAL].rating
    assert record(Level.EASY, [True] * 100) < record(Level.HARD, [True, False] * 10)


def test_an_even_record_against_a_level_settles_at_its_anchor():
    for level in Level:
        assert abs(record(level, [True, False] * 100) - anchors("fan_tan")[level].rating) < 25


def test_an_even_record_is_worth_more_on_each_rung_of_the_ladder():
    even = [record(rival, [True, False] * 100) for rival in LADDER]
    assert all(higher - lower > 50 for lower, higher in pairwise(even))


def test_beating_the_lowest_rival_gains_nothing():
    assert record(LADDER[0], [True] * 100) == 1000


def test_each_tier_begins_at_its_rating():
    tiers = {999: "bronze", 1000: "silver", 1149: "silver", 1150: "gold", 1300: "platinum", 1500: "legend"}
    assert {rating: tier_of(rating) for rating in tiers} == tiers
