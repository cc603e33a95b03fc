"""Engine questions in the regional games, and those that say who made each move."""

import itertools
import random

import pytest

from bot.game import deduction, tracing
from bot.game.cards import names
from bot.game.questions import read_question, readings
from bot.game.records import BadRecord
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


def with_seats(view):
    return asked_as(view) | {"seats": [turn.seat for turn in view.history]}


@pytest.mark.parametrize("rules", [Rules(), Rules(opening="seven_of_diamonds", runs=True), *REGIONAL], ids=label)
def test_with_seats_a_question_has_one_reading_which_is_the_true_one(rules):
    for played in random_rounds(rules, 7):
        for position in played[:-1:13]:
            assert list(readings(with_seats(position.view()))) == [position.view()]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["sjuan", "ristiseiska"])
def test_without_seats_the_legal_moves_are_the_true_ones_or_seats_is_asked_for(game):
    views = [position.view() for played in random_rounds(Rules(game=game), 24) for position in played[:-1]]
    errors = []
    for view in views:
        assert read_question(with_seats(view)) == view
        try:
            assert read_question(asked_as(view)).legal_moves() == view.legal_moves()
        except BadRecord as error:
            errors.append(str(error))
    assert all('Add "seats"' in error for error in errors)
    assert 0 < len(errors) < len(views) / 20


def test_a_question_whose_readings_differ_in_what_is_legal_asks_for_seats():
    moves = (
        "7H 6H 7S 7D 7C 6D 6S 5D 5H 4H 8H 4D 6C 8S 9H 9S 10H 10S 3H 2H 5C 3D AH 4C JH QH 3C KH pass 8C JS QS 5S 2D "
        "AD KS pass"
    )
    table = {"rules": {"game": "sjuan"}, "dealer": 0, "players": 4, "seat": 2}
    with pytest.raises(BadRecord, match='Add "seats"') as refusal:
        read_question(table | {"hand": ["9D", "AC", "JD", "KC"], "moves": moves.split()})
    assert "allows pass" in str(refusal.value)
    assert "JD" in str(refusal.value)


@pytest.mark.parametrize("rules", [Rules(), *REGIONAL], ids=label)
def test_seats_that_are_malformed_or_against_the_rules_are_refused(rules):
    question = with_seats(next(random_rounds(rules, 1, [4]))[4].view())
    *first, last = question["seats"]
    for wrong in 4, "0123", [], first, [*first, last, 0], *([*first, seat] for seat in (4, -1, True, "1", None, 0.5)):
        with pytest.raises(BadRecord, match='"seats" must'):
            read_question(question | {"seats": wrong})
    with pytest.raises(BadRecord, match=f"but seat {last} was to move") as refusal:
        read_question(question | {"seats": [*first, (last + 1) % 4]})
    assert refusal.value.move == 4
    assert read_question(question | {"seats": None}) == read_question(question)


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


def test_the_round_that_is_traced_from_a_view_has_its_fouls():
    fouls = 0
    for played in random_rounds(Rules(scoring="chips", passing="penalty"), 28):
        for position in played[3:-1:7]:
            dealt, history = tracing.possible_round(position.view())
            traced = Round.begin(position.rules, position.dealer, dealt).play_all(turn.move for turn in history)
            assert traced.view() == position.view()
            fouls += any(turn.foul for turn in history)
    assert fouls > 100
