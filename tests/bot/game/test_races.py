"""The four races and the joker, against recorded rounds and under rules mixed at random."""

import pytest

from bot.game.cards import JOKER, PASS, MalformedMove, parse_move
from bot.game.questions import read_question
from bot.game.records import BadRecord, from_record, to_record
from bot.game.rules import InvalidRules, Rules
from tests.support.games import asked_as, cases, mixed_rounds, random_rounds, replay_outcome


def test_all_240_recorded_rounds_agree():
    recorded = cases("family.jsonl")
    assert len(recorded) == 240
    assert [replay_outcome(case["record"]) for case in recorded] == [case["expect"] for case in recorded]
    assert [to_record(from_record(case["record"])) for case in recorded] == [case["record"] for case in recorded]


@pytest.mark.slow
def test_a_question_under_any_rules_is_read_as_what_its_seat_sees():
    for played in mixed_rounds(60, ["fan_tan", "badam_satti", "cinquillo", "domino", "shichi_narabe"]):
        for round_ in played[:-1:11]:
            view = round_.view()
            read = read_question(asked_as(view))
            assert (read.legal_moves(), read.counts, read.layout) == (view.legal_moves(), view.counts, view.layout)
            assert read == view or view.rules.passing == "penalty"  # a question does not say which passes were fouls


def test_a_question_must_say_who_took_the_joker():
    played = next(random_rounds(Rules(game="shichi_narabe", joker=True), 1, players=[4]))
    question = asked_as(next(one for one in played if one.joker_taker is not None).view())
    mover = next(turn.seat for turn in played[-1].history if turn.joker)
    for takers in [], [mover], question["takers"] * 2, [9]:
        with pytest.raises(BadRecord, match="takers"):
            read_question(question | {"takers": takers})


def test_nobody_goes_out_with_the_joker_and_it_is_never_a_move():
    alone = 0
    for played in random_rounds(Rules(game="shichi_narabe", joker=True), 40):
        for round_ in played[:-1]:
            assert round_.joker not in round_.out
            if round_.joker == round_.turn and not round_.hands[round_.turn]:
                alone += 1
                assert round_.legal_moves() == (PASS,)
    assert alone
    with pytest.raises(MalformedMove, match="never a move"):
        parse_move(str(JOKER))


def test_only_its_maker_knows_that_a_pass_was_by_choice():
    *_, round_, _ = next(random_rounds(Rules(passing="three"), 1, players=[3]))
    assert {turn.seat for turn in round_.history if turn.bluff} == {0, 1, 2}
    for seat in range(3):
        assert {turn.seat for turn in round_.view(seat).history if turn.bluff} == {seat}
    assert not any(turn.seen_by(None).bluff for turn in round_.history)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"scoring": "places", "teams": True}, "scoring places does not go with teams"),
        ({"game": "domino", "pack": "32", "ace": "low"}, "ace low does not go with pack 32"),
        ({"game": "cinquillo", "scoring": "pips"}, "scoring pips does not apply to Cinquillo"),
        ({"game": "cinquillo", "start": "J"}, "start J does not apply to Cinquillo"),
        ({"game": "cinquillo", "start": "7"}, 'one of "5", "6"'),
        ({"game": "domino", "opening": "seven_of_hearts"}, "opening does not apply to Domino"),
        ({"game": "badam_satti", "scoring": "chips"}, "scoring does not apply to Badam Satti"),
        ({"passing": "penalty", "scoring": "pips"}, "passing penalty needs scoring chips"),
        ({"joker": True}, "joker does not apply to Fan-Tan"),
    ],
)
def test_a_combination_that_makes_no_sense_is_refused_with_its_clash(options, said):
    with pytest.raises(InvalidRules, match=said):
        Rules.from_options(options)


@pytest.mark.parametrize(
    ("game", "name", "value"),
    [("cinquillo", "start", "5"), ("domino", "start", "first"), ("badam_satti", "scoring", "pips")],
)
def test_a_game_s_own_default_may_be_given_and_is_left_out_of_a_record(game, name, value):
    assert Rules.from_options({"game": game, name: value}).options() == {"game": game}
