import pytest
from hypothesis import given, settings

from bot.game.cards import names
from bot.game.questions import read_question
from bot.game.records import from_record, to_record
from tests.support.games import cases, finished_rounds, positions, replay_outcome


def question(round_):
    seat = round_.turn
    known = {key: value for key, value in to_record(round_).items() if key != "hands"}
    return known | {"players": round_.players, "seat": seat, "hand": names(round_.hands[seat])}


def test_all_200_recorded_rounds_agree():
    recorded = cases("rounds.jsonl")
    assert len(recorded) == 200
    assert [replay_outcome(case["record"]) for case in recorded] == [case["expect"] for case in recorded]


@given(finished_rounds())
def test_a_round_survives_being_written_down(round_):
    assert from_record(to_record(round_) | {"note": "ignored"}) == round_


@given(positions())
@settings(max_examples=300)
@pytest.mark.slow
def test_any_real_position_is_accepted_as_a_question(round_):
    asked, real = read_question(question(round_)), round_.view()
    assert asked.hand == real.hand
    assert asked.layout == real.layout
    assert asked.counts == real.counts
    assert asked.choices_left == real.choices_left
    assert all(one.foul in (None, true.foul) for one, true in zip(asked.history, real.history, strict=True))
    assert asked.legal_moves() == real.legal_moves()


HAND = [f"{face}{suit}" for suit in "SH" for face in "2 3 4 5 6 7 8 9 10 J Q K A".split()]  # noqa: SIM905


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"moves": ["7S", "pass"], "hand": [card for card in HAND if card != "7S"]}, "nobody to hold 7D"),
        ({"moves": ["pass", "7D"]}, "must"),
        ({"moves": ["7D", "7S"], "hand": HAND[1:]}, "7S is in the hand"),
        ({"moves": ["8S", "7D"]}, "does not fit"),
        ({"hand": HAND[1:]}, "must hold 26"),
        ({"seat": 1}, "not seat 1's turn"),
        ({"seat": 2}, "from 0 to 1"),
        ({"dealer": True}, "whole number"),
        ({"players": 9}, "2 to 8"),
        ({"rules": {"opening": "seven_of_diamonds"}}, "not seat 0's turn"),
    ],
)
def test_a_question_that_no_deal_could_produce_is_refused(changes, reason):
    with pytest.raises(ValueError, match=reason):
        read_question({"players": 2, "dealer": 1, "seat": 0, "hand": HAND, "moves": []} | changes)
