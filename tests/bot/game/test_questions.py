"""Engine questions in the regional games."""

import itertools
import random

import pytest

from bot.game import deduction, tracing
from bot.game.cards import names
from bot.game.questions import read_question, readings
from bot.game.round import Round
from bot.game.rules import Rules
from bot.game.turns import Act
from tests.support.games import REGIONAL, asked_as, label, random_rounds


@pytest.mark.parametrize("rules", REGIONAL, ids=label)
def test_any_real_position_is_one_of_its_question_s_readings(rules):
    for played in random_rounds(rules, 14):
        for position in played[:-1:17]:
            assert position.view() in readings(asked_as(position.view()))


@pytest.mark.parametrize("rules", REGIONAL, ids=label)
def test_the_round_that_is_traced_from_a_view_gives_that_view(rules):
    for played in random_rounds(rules, 14):
        for position in played[3:-1:11]:
            dealt, history = tracing.possible_round(position.view())
            traced = Round.begin(rules, position.dealer, dealt).play_all(turn.move for turn in history)
            assert traced.view() == position.view()


@pytest.mark.parametrize("rules", REGIONAL, ids=label)
def test_a_tampered_question_is_refused_or_answered_as_it_was_asked(rules):
    rng, refused = random.Random(0), 0
    for played in random_rounds(rules, 28):
        view = rng.choice(played[5:-1]).view()
        question = asked_as(view)
        key, other = rng.choice(["hand", "moves"]), rng.choice(["?", "pass", *names(deduction.unseen(view))[:4]])
        question[key][rng.randrange(len(question[key]))] = other
        try:
            read = asked_as(read_question(question))
        except ValueError:
            refused += 1
        else:
            assert read["moves"] == question["moves"]
            assert set(read["hand"]) == set(question["hand"])
    assert refused >= 7


def first_question(game, wanted):
    views = (position.view() for played in random_rounds(Rules(game=game), 20, [4]) for position in played[:-1])
    return asked_as(next(filter(wanted, views)))


def test_a_card_that_the_seat_cannot_have_seen_must_be_blanked():
    rounds = itertools.chain.from_iterable(random_rounds(Rules(game="sjuan"), 3, [4]))
    round_ = next(round_ for round_ in rounds if asked_as(round_.view())["moves"].count("?") > 2)
    with pytest.raises(ValueError, match="cannot have seen that card"):
        read_question(asked_as(round_.view()) | {"moves": [str(move) for move in round_.moves]})


def test_the_seat_s_own_discard_must_be_named():
    question = first_question("pai_qi", lambda view: view.discards and view.history[-4].secret)
    question["moves"][-4] = "?"
    with pytest.raises(ValueError, match=r"saw that card|'s turn"):
        read_question(question)


def test_passes_that_leave_nobody_to_hold_a_seven_fit_no_deal():
    hand = "AS 2S 3S 4S 5S 9S 10S JS QS KS AD 2D 3D 4D 5D 9D".split()  # noqa: SIM905
    moves = ["7H", "pass", "10D", "pass", "?"]
    with pytest.raises(ValueError, match="no deal fits"):
        read_question({"rules": {"game": "sjuan"}, "players": 3, "dealer": 2, "seat": 0, "hand": hand, "moves": moves})


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"sevens": None}, '"sevens" is missing'),
        ({"sevens": [0, 1, 2, 4]}, '"sevens" must list'),
        ({"sevens": [0, 1, 2, None]}, '"sevens" must list'),
        ({"shown": [[]] * 4}, "bursts, so"),
        ({"shown": [[]]}, "for each seat"),
        ({"shown": [["2S"]] * 4}, "twice"),
        ({"moves": ["?"]}, "every move of Shichi Narabe is seen"),
    ],
)
def test_a_shichi_narabe_question_must_say_who_showed_what(changes, reason):
    question = first_question("shichi_narabe", lambda view: any(turn.kind is Act.BURST for turn in view.history))
    assert read_question(question).burst
    with pytest.raises(ValueError, match=reason):
        read_question(question | changes)
