"""A seating with no repeat meeting is found wherever there is one."""

import random
from itertools import combinations

import pytest

from bot.tournaments import seating
from tests.support.seatings import rounds_seated


def strangers(table, met):
    return not any(met[pair] for pair in combinations(table, 2))


def can_seat(waiting, sizes, met):
    """By brute force: whether these entrants can fill tables of these sizes with no repeat."""
    return not sizes or any(
        strangers(table, met) and can_seat(waiting - set(table), sizes[1:], met)
        for table in combinations(waiting, sizes[0])
    )


@pytest.mark.parametrize("people", [6, 7, 9, 10, 11, 13])
def test_a_meeting_is_repeated_only_when_a_brute_force_finds_no_other_way(people):
    rng, possible = random.Random(people), []
    for _ in range(40):
        met = seating.meetings([])
        for one, other in rng.sample(list(combinations(range(people), 2)), people * (people - 1) // 5):
            met[one, other] = met[other, one] = 1
        tables = [set(table) - {None} for table in seating.seat(range(people), 4, met, rng)]
        possible.append(can_seat(set(range(people)), [len(table) for table in tables], met))
        assert all(strangers(table, met) for table in tables) == possible[-1]
        assert set().union(*tables) == set(range(people))
    assert set(possible) == {True, False}


def test_fifteen_entrants_meet_nobody_twice_in_three_rounds():
    assert [seed for seed in range(50) if any(one.repeats for one in rounds_seated(15, 3, seed))] == []
