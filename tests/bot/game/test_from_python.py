"""The names that other programs use take what they are given as it was meant, or refuse it."""

import json
import random

import pytest

from bot.cpu.levels import Level, choose
from bot.game.cards import MalformedMove
from bot.game.records import from_record, to_record
from bot.game.round import InvalidDeal, Round
from bot.game.rules import InvalidRules, Rules
from bot.game.turns import IllegalMove
from tests.support.games import REGIONAL, label, random_rounds

PLAYED = next(random_rounds(Rules(), 1))


def test_a_level_given_by_name_plays_as_that_level(compiled):
    positions = next(random_rounds(Rules(), 1, players=[4]))[:-1]

    def moves(level):
        return tuple(choose(level, position.view(), random.Random(1)) for position in positions)

    by_level = {level: moves(level) for level in Level}
    assert len(set(by_level.values())) == len(Level)
    assert {level: moves(level.value) for level in Level} == by_level


@pytest.mark.parametrize("level", ["nonsense", "", None, 0])
def test_an_unknown_level_is_refused(level):
    with pytest.raises(ValueError, match="not a valid Level"):
        choose(level, PLAYED[0].view(), random.Random(1))


@pytest.mark.parametrize("level", Level)
def test_no_move_is_chosen_for_a_seat_that_is_not_to_move(level):
    for view, reason in (PLAYED[0].view(1 - PLAYED[0].turn), "another seat"), (PLAYED[-1].view(0), "is over"):
        with pytest.raises(IllegalMove, match=reason):
            choose(level, view, random.Random(1))


@pytest.mark.parametrize("rules", [Rules(), *REGIONAL], ids=label)
def test_a_move_given_as_text_is_that_move(rules):
    round_, *_, finished = next(random_rounds(rules, 1))
    for move in finished.moves:
        round_ = round_.play(str(move).lower())
    assert round_ == finished


@pytest.mark.parametrize("move", ["seven", None, 7, (0, 7)])
def test_what_is_no_move_cannot_be_played(move):
    with pytest.raises(MalformedMove):
        PLAYED[0].play(move)


@pytest.mark.parametrize("options", [{"runs": "false"}, {"runs": 1}, {"game": "Sjuan"}, {"game": None}, {"ace": []}])
def test_an_option_of_the_wrong_value_or_type_is_refused(options):
    with pytest.raises(InvalidRules, match="must be one of"):
        Rules(**options)


@pytest.mark.parametrize(("players", "dealer"), [("4", 0), (4.0, 0), (-1, 0), (4, True), (4, "0"), (4, -1), (4, 0.5)])
def test_a_deal_needs_a_number_of_seats_and_a_seat_to_deal(players, dealer):
    with pytest.raises((InvalidRules, InvalidDeal), match=rf"not {players!r}|dealer must be"):
        Round.deal(Rules(), players, dealer)


def test_a_seed_of_zero_in_place_of_a_generator_does_not_give_a_random_deal():
    with pytest.raises(AttributeError, match="shuffle"):
        Round.deal(Rules(), 2, 0, 0)


@pytest.mark.parametrize("seat", [-1, 2])
def test_only_a_seat_at_the_table_has_a_view(seat):
    with pytest.raises(ValueError, match="from 0 to 1"):
        PLAYED[0].view(seat)


def test_a_record_with_text_where_a_list_or_an_object_belongs_is_refused():
    record = to_record(PLAYED[1])
    for wrong in json.dumps(record), record | {"moves": "7S"}, record | {"rules": "sjuan"}, record | {"dealer": "1"}:
        with pytest.raises(ValueError, match=r"must be|expected"):
            from_record(wrong)
