import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.game.cards import DECK
from bot.game.match import Match
from bot.game.round import Round
from bot.game.rules import MatchRules, Rules
from bot.game.turns import Turn
from tests.support.games import match_rules, played_at_random, seeds


def ended(rules, *cards_left, dealer=0):
    hands = tuple(frozenset(DECK[:left]) for left in cards_left)
    out = Turn(cards_left.index(0), DECK[:1])
    return replace(Round.deal(rules, len(hands), dealer), hands=hands, history=(out,), turn=None)


@given(st.integers(2, 8).flatmap(lambda players: st.tuples(st.just(players), match_rules(players))), seeds)
def test_every_match_ends_with_a_winner_and_no_chip_made_or_lost(table, seed):
    (players, rules), rng = table, random.Random(seed)
    match, dealer = Match.begin(rules, players), 0
    while not match.over:
        round_ = played_at_random(Round.deal(rules.round, players, dealer, rng), rng)
        match, dealer = match.after(round_), match.next_dealer(round_)
        assert rules.round.scoring != "chips" or sum(match.totals) + match.pot == 0
    assert match.pot == 0
    assert 1 in match.places(round_)


def test_a_single_round_is_placed_by_cards_left_with_ties_shared_and_forfeits_last():
    round_ = ended(Rules(), 2, 0, 2, 5)
    match = Match.begin(MatchRules(), 4).after(round_)
    assert match.places(round_) == (2, 1, 2, 4)
    assert match.places(round_, forfeits=[1]) == (1, 4, 1, 3)


def test_partners_totals_are_added_and_reach_the_target_together():
    rules = Rules(scoring="points", teams=True)
    round_ = ended(rules, 0, 6, 9, 4)
    match = Match.begin(MatchRules(rules), 4).after(round_)
    assert match.side_totals == (0, 10, 0, 10)
    assert match.over
    assert match.places(round_) == (1, 2, 1, 2)


def test_a_built_up_pot_goes_to_whoever_won_most_rounds_and_a_tie_splits_it():
    rules = Rules(scoring="chips")
    match = Match.begin(MatchRules(rules, rounds=2, pot="match"), 4).after(ended(rules, 0, 1, 1, 1))
    assert match.totals == (-1, -1, -1, -1)
    assert match.pot == 4
    last = ended(rules, 1, 0, 1, 1)
    assert match.after(last).totals == (2, 2, -2, -2)
    assert match.after(last).places(last) == (1, 1, 3, 3)


@pytest.mark.parametrize(("choice", "dealer"), [("left", 1), ("winner", 3), ("left_of_winner", 0)])
def test_each_way_of_choosing_the_next_dealer(choice, dealer):
    match = Match.begin(MatchRules(rounds=2, next_dealer=choice), 4)
    assert match.next_dealer(ended(Rules(), 1, 1, 1, 0)) == dealer
