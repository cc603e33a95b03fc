import random
from functools import reduce
from statistics import mean

import pytest

from bot.cpu.levels import Level
from bot.errors import Refused
from bot.game.match import Match
from bot.game.round import Round
from bot.limits import Allowance
from bot.tables.options import CHOICES, Options, from_code, loads
from tests.support.games import play_round


def test_a_preset_replaces_the_round_options_and_leaves_the_rest():
    options = Options().changed({"ace": "low", "clock": 30, "rounds": 3}).changed({"preset": "chips", "runs": True})
    assert options.dumps() == '{"runs": true, "scoring": "chips", "rounds": 3, "clock": 30}'
    assert loads(options.dumps()) == options


def test_every_options_first_choice_is_its_default():
    assert Options().values() == {name: values[0] for name, values in CHOICES.items()}


@pytest.mark.parametrize(
    ("seats", "more"),
    [
        *((seats, {}) for seats in (2, 4, 8)),
        (6, {"teams": True}),
        (4, {"game": "cinquillo"}),
        (3, {"game": "domino", "pack": "32"}),
        *((seats, {"scoring": "pips", "target": 250}) for seats in (2, 5)),
    ],
)
def test_the_likely_length_of_a_match_is_near_what_is_played(seats, more):
    options, rng, lengths = Options().changed({"scoring": "points", "target": 50} | more), random.Random(1), []
    for _ in range(4):
        match = Match.begin(options.match, seats)
        while not match.over:
            deal = Round.deal(options.rules, seats, match.rounds_played % seats, rng)
            match = match.after(play_round(deal, [Level.NORMAL] * seats, rng))
        lengths.append(match.rounds_played)
    assert options.likely_rounds(seats) == pytest.approx(mean(lengths), rel=0.3)


def test_an_allowance_renews_when_its_window_ends(time):
    allowance = Allowance(2, 10, time)
    allowance.spend(1)
    time.now += 9
    allowance.spend(1)
    with pytest.raises(Refused, match="slow_down"):
        allowance.spend(1)
    time.now += 2
    allowance.spend(1)


def test_a_game_clears_the_options_that_it_lacks_and_refuses_them_by_name():
    family = Options().changed({"preset": "family", "target": 25, "ace": "low", "clock": 30})
    assert family.changed({"game": "sjuan", "rounds": 3}).dumps() == '{"game": "sjuan", "rounds": 3, "clock": 30}'
    for changes in {"ace": "high"}, {"preset": "quick"}, {"tunnel": True}:
        with pytest.raises(Refused) as refusal:
            family.changed({"game": "sjuan"} | changes)
        assert refusal.value.details == {"option": next(iter(changes)), "game": "sjuan"}


def test_a_buttons_code_for_options_never_changes_its_meaning():
    options = Options().changed({"preset": "chips", "rounds": 12, "clock": 900})
    assert options.code().startswith("00020000b0040000")  # each new house rule adds a digit
    assert from_code("00020000b0040000") == options
    assert from_code(options.code()) == options
    assert from_code("00020000b004") == options


@pytest.mark.parametrize(
    ("steps", "length"),
    [
        ([{"scoring": "points"}], (10, None)),
        ([{"scoring": "points", "rounds": 1}], (None, 1)),
        ([{"scoring": "points", "target": 50}, {"rounds": 4}], (None, 4)),
        ([{"scoring": "points", "rounds": 4}, {"target": 10}], (10, None)),
        ([{"scoring": "points", "rounds": 4}, {"scoring": "chips"}], (None, 4)),
        ([{"rounds": 4}, {"preset": "family"}], (10, None)),
        ([{"scoring": "pips"}], (None, 1)),
        ([{"game": "badam_satti", "rounds": 3}, {"target": 250}], (250, None)),
        ([{"scoring": "pips", "target": 500}, {"scoring": "points"}], (10, None)),
        ([{"scoring": "points", "target": 50}, {"game": "badam_satti"}], (None, 1)),
    ],
)
def test_a_match_has_the_target_or_the_rounds_that_were_chosen_last(steps, length):
    options = reduce(Options.changed, steps, Options())
    assert (options.chosen("target"), options.chosen("rounds")) == length
    assert loads(options.dumps()) == from_code(options.code()) == options


def test_another_game_begins_in_its_usual_form():
    options = Options().changed({"runs": True, "scoring": "chips", "rounds": 3}).changed({"game": "domino"})
    assert (options.changes(), options.rated) == ({"game": "domino", "rounds": 3}, True)
