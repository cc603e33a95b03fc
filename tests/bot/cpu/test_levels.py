import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings

from bot.cpu.arena import Arena, interval
from bot.cpu.levels import Level, choose
from bot.cpu.reference import best_looking
from bot.game import deduction
from bot.game.cards import PASS, Card
from bot.game.rules import Rules
from tests.support.games import positions, redealt, seeds


@given(positions())
@settings(max_examples=150)
@pytest.mark.slow
def test_every_level_plays_legally_under_every_option(compiled, round_):
    for level in Level:
        move = choose(level, round_.view(), random.Random(1))
        assert move in round_.legal_moves()
        assert level is Level.EXPERT or move is not PASS or round_.legal_moves() == (PASS,)


@pytest.mark.slow
def test_redealing_the_hidden_cards_gives_the_same_move_from_the_same_seed(compiled):
    changed = []

    @given(positions(players=range(3, 9)), seeds)
    def check(round_, seed):
        rng = random.Random(seed)
        other = redealt(redealt(round_, rng), rng)  # twice, so that more cards change hands
        changed.append(other.hands != round_.hands)
        assert other.view() == round_.view()
        for level in Level:
            assert choose(level, other.view(), random.Random(seed)) == choose(level, round_.view(), random.Random(seed))

    check()
    assert sum(changed) > len(changed) / 2


@given(positions(players=range(3, 9)))
def test_no_hand_holds_a_card_that_its_passes_rule_out(round_):
    assert not any(hand & cards for hand, cards in zip(round_.hands, deduction.ruled_out(round_.view()), strict=True))


@given(positions())
@settings(max_examples=200)
@pytest.mark.slow
def test_hard_is_the_reference_player_under_the_classic_rules(round_):
    view = replace(round_.view(), rules=Rules(), layout=round_.layout)

    def score(card):
        total, ranks = 0, [*range(2, 15)] if round_.rules.ace == "high" else [14, *range(2, 14)]
        at, seven = ranks.index(card.rank), ranks.index(7)
        for line in [ranks[:at][::-1]] * (at <= seven) + [ranks[at + 1 :]] * (at >= seven):
            marks = "".join("o" if Card(card.suit, rank) in view.hand else "." for rank in line)
            total += 2 * marks.rstrip(".").count(".") - 2 * (len(marks) - len(marks.rstrip("."))) + marks.count("o")
        return total

    scores = {move: score(move) for move in view.legal_moves() if move is not PASS}
    assert set(best_looking(view)) == ({card for card in scores if scores[card] == max(scores.values())} or {PASS})


def outcomes(levels, rules, rounds):
    arena = Arena(tuple(levels), rules, seed=5)
    return np.mean([arena.play(number)[0] for number in range(rounds)], axis=0)


@pytest.mark.parametrize("rung", [1, 2, 3])
@pytest.mark.slow
def test_each_level_beats_the_one_below_it_but_not_always(compiled, rung):
    won, _ = outcomes([list(Level)[rung], list(Level)[rung - 1]], Rules(), 200)
    assert 0.62 <= won <= 0.85


@pytest.mark.parametrize(
    "rules",
    [
        Rules(runs=True, ace="low"),
        Rules(scoring="points", opening="seven_of_diamonds"),
        Rules(scoring="chips", passing="penalty", card_penalty=True, teams=True),
    ],
    ids=["runs", "points", "chips, fouls and partners"],
)
@pytest.mark.slow
def test_thinking_levels_do_better_than_chance_under_house_rules(compiled, rules):
    def merit(level, rounds):
        won, score = outcomes([level, *[Level.EASY] * 3], rules, rounds)
        return {"none": won, "points": -score, "chips": score}[rules.scoring]

    chance = merit(Level.EASY, 200)
    assert min(merit(Level.NORMAL, 200), merit(Level.HARD, 200), merit(Level.EXPERT, 60)) > chance


def test_the_interval_is_wilsons():
    assert interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
