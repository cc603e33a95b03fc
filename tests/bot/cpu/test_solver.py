import random

import pytest
from hypothesis import given, settings

from bot.cpu.levels import Level, choose
from bot.game.cards import names
from bot.game.questions import read_question
from bot.game.round import Round
from bot.game.rules import Rules
from tests.support import plain_search
from tests.support.games import cases, finished_rounds, label


def first_with(round_, cards):
    """The first position with at most this many cards in play, or else the last one."""
    played = round_.positions()[:-1]
    return next((position for position in played if sum(position.cards_left) <= cards), played[-1])


def test_all_60_solved_positions_agree(compiled):
    solved = cases("solved.jsonl")
    views = [read_question(case["question"]) for case in solved]
    assert len(solved) == 60
    assert [names(compiled.solve(view).winning_moves(view)) for view in views] == [case["winning"] for case in solved]


@pytest.mark.slow
def test_the_solver_agrees_with_plain_search(compiled):
    searched = {}

    @given(finished_rounds(players=[2], strict=True))
    @settings(max_examples=150)
    def check(round_):
        position = first_with(round_, 33)
        # Many examples differ only in their scoring, which the slow plain search does not look at.
        key = position.hands, position.layout, position.turn, position.rules.runs, position.legal_moves()
        if key not in searched:
            searched[key] = plain_search.winning_moves(position)
        assert compiled.solve(position.view()).winning_moves(position.view()) == searched[key]

    check()


@pytest.mark.slow
def test_the_solver_agrees_with_plain_search_from_the_deal(compiled):
    for seed in range(8):
        rules = Rules(ace=["high", "low"][seed % 2], opening=["any_seven", "seven_of_diamonds"][seed // 4])
        round_ = Round.deal(rules, 2, 0, random.Random(seed))
        assert compiled.solve(round_.view()).winning_moves(round_.view()) == plain_search.winning_moves(round_)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [Rules(game="cinquillo"), Rules(game="domino", pack="32"), Rules(game="domino", pack="32", start="8", runs=True)],
    ids=label,
)
def test_small_packs_agree_with_plain_search_from_the_deal(compiled, rules):
    for seed in range(6):
        round_ = Round.deal(rules, 2, 0, random.Random(seed))
        assert compiled.solve(round_.view()).winning_moves(round_.view()) == plain_search.winning_moves(round_)


@pytest.mark.slow
def test_in_a_lost_position_the_expert_sets_traps(compiled):
    """From lost deals, the expert beats the hard CPU more often than a solver that sets no traps does."""

    def wins(round_, tricky):
        rng, solution = random.Random(0), compiled.solve(round_.view())
        while round_.turn is not None:
            view = round_.view()
            if view.seat == 0 and not tricky:
                move = (solution.winning_moves(view) or view.legal_moves())[0]
            else:
                move = choose(Level.HARD if view.seat else Level.EXPERT, view, rng)
            round_ = round_.play(move)
        return round_.winner == 0

    deals = [Round.deal(Rules(), 2, 1, random.Random(seed)) for seed in range(80)]
    lost = [deal for deal in deals if not compiled.solve(deal.view()).winning_moves(deal.view())]
    assert sum(wins(deal, True) for deal in lost) > sum(wins(deal, False) for deal in lost)
