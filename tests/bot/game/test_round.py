import random
from collections import Counter

import pytest
from hypothesis import given, settings

from bot.game import scoring
from bot.game.cards import DECK, PASS, SEVEN, MalformedMove, names, parse_move
from bot.game.round import Round
from bot.game.rules import InvalidRules, MatchRules, Rules
from bot.game.turns import IllegalMove
from tests.support.games import finished_rounds, positions


@pytest.mark.parametrize(
    ("text", "name"), [("7s", "7S"), ("th", "10H"), (" 10♦\ufe0f ", "10D"), ("a♣", "AC"), ("PASS", "pass")]
)
def test_moves_are_read_as_people_write_them(text, name):
    assert str(parse_move(text)) == name


@pytest.mark.parametrize("text", ["", "1S", "11H", "7", "S7", "7SS", 7, None])
def test_what_is_not_a_move_is_malformed(text):
    with pytest.raises(MalformedMove):
        parse_move(text)


def test_moves_are_listed_by_suit_then_two_to_ace_with_pass_last():
    assert names(map(parse_move, ["pass", "2C", "AS", "10S", "2S", "KH"])) == ["2S", "10S", "AS", "KH", "2C", "pass"]


def test_the_seats_after_the_dealer_get_the_extra_cards():
    assert Round.deal(Rules(), 5, dealer=3).cards_left == (11, 10, 10, 10, 11)


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: Rules(passing="penalty"), "passing penalty needs scoring chips"),
        (lambda: Rules(card_penalty=True, scoring="points"), "card_penalty needs"),
        (lambda: Rules(runs=1), "runs must be"),
        (lambda: Rules.from_options({"jokers": True}), "jokers"),
        (lambda: Round.deal(Rules(teams=True), 5, 0), "teams needs 4, 6 or 8"),
        (lambda: Round.deal(Rules(), 9, 0), "2 to 8"),
        (lambda: MatchRules(target=25), "target 25 needs"),
    ],
)
def test_an_option_whose_need_is_unmet_is_refused_by_name(make, named):
    with pytest.raises(InvalidRules, match=named):
        make()


@given(finished_rounds())
@settings(max_examples=200)
@pytest.mark.slow
def test_cards_are_conserved_rows_grow_from_their_sevens_and_chips_sum_to_zero(round_):
    table = set()
    for turn in round_.history:
        for card in turn.cards:
            height = 1 if card.rank == 14 and round_.rules.ace == "low" else card.rank
            assert height == SEVEN or (card.suit, height + (1 if height < SEVEN else -1)) in table
            table.add((card.suit, height))
    for position in round_.positions():
        laid = [card for turn in position.history for card in turn.cards]
        assert sorted([*laid, *(card for hand in position.hands for card in hand)]) == list(DECK)
    assert [seat for seat, left in enumerate(round_.cards_left) if not left] == [round_.winner]
    assert (
        max(Counter(turn.seat for turn in round_.history if turn.foul).values(), default=0) <= round_.rules.choice_limit
    )
    if round_.rules.scoring == "chips":
        assert sum(scoring.score(round_)) == 0


@given(positions())
def test_exactly_the_legal_moves_can_be_played(round_):
    for move in (*DECK, PASS):
        if move in round_.legal_moves():
            assert round_.play(move).moves == (*round_.moves, move)
        else:
            with pytest.raises(IllegalMove):
                round_.play(move)


def test_a_fourth_foul_is_refused():
    round_ = Round.deal(Rules(scoring="chips", passing="penalty"), 2, 1, random.Random(3))
    for _ in range(6):
        round_ = round_.play(PASS)
    assert scoring.payments(round_) == (10, 10)
    with pytest.raises(IllegalMove, match="three times"):
        round_.play(PASS)
