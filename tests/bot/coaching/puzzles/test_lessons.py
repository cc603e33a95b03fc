import re
from collections import Counter

import pytest

from bot.coaching.puzzles import bank
from bot.coaching.puzzles.lessons import LESSONS, make
from bot.coaching.puzzles.themes import THEMES
from bot.game.cards import PASS, parse_card
from tests.support.claims import truths
from tests.support.english import say
from tests.support.games import face_of
from tests.support.plain_search import winning_moves
from tests.support.puzzles import faults, pauses_of

NAMES = [lesson.name for lesson in LESSONS]


def lesson(name):
    return bank.lesson(NAMES.index(name))


def moves(name):
    """The legal moves at each of a lesson's taps."""
    return [list(map(str, position.legal_moves())) for _, position in pauses_of(lesson(name))]


def test_the_stored_lessons_are_what_their_positions_give(compiled):
    assert [bank.lesson(index).dumps() for index in range(len(LESSONS))] == [make(one).dumps() for one in LESSONS]


def test_the_course_has_the_two_rules_and_then_each_tactic():
    assert NAMES == ["row", "pass", "own_chain", "gate", "far_card", "stuck_rival", "last_two", "long_suit"]


@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_is_proved_and_has_at_most_two_sentences_and_two_taps(name):
    assert faults(lesson(name)) == []
    assert len(re.findall(r"[.!?](?: |$)", say(f"lesson.{name}"))) in (1, 2)
    assert len(lesson(name).script.pauses) in (1, 2)


def test_the_course_takes_under_three_minutes_at_150_words_a_minute_and_4_seconds_a_tap():
    words = sum(len(f"{say(f'lesson.{name}')} {say('lesson.right')}".split()) for name in NAMES)
    taps = sum(len(lesson(name).script.pauses) + 1 for name in NAMES)
    assert words * 60 / 150 + taps * 4 < 180


@pytest.mark.parametrize("name", sorted(set(THEMES.values())))
def test_a_tactic_picks_the_only_winning_card_of_several(name):
    position = lesson(name).position
    picked = [card for card in position.legal_moves() if name in map(THEMES.get, truths(position, card))]
    assert len(position.legal_moves()) > 1
    assert picked == winning_moves(position)
    assert lesson(name).theme == name


def test_the_own_chain_opens_one_card_which_is_the_learners():
    position = lesson("own_chain").position
    (opened,) = position.play(lesson("own_chain").solution).layout.open_cards() - position.layout.open_cards()
    assert opened in position.view().hand


def test_the_row_is_started_by_its_seven_and_then_grows():
    assert moves("row") == [["7S"], ["8S"]]


def test_the_learner_must_pass_and_then_must_play():
    assert moves("pass") == [["pass"], ["4H"]]


def test_the_gate_is_a_six_with_three_of_the_rivals_cards_behind_it():
    position = lesson("gate").position
    (kept,) = set(position.legal_moves()) - set(winning_moves(position))
    assert face_of(kept) == "6"
    assert sum(card.suit is kept.suit and card.rank < 6 for card in position.hands[1 - position.turn]) == 3
    assert parse_card("5D") in position.play(kept).legal_moves()


def test_the_far_card_is_a_two_that_waits_for_the_rivals_three():
    position = lesson("far_card").position
    assert parse_card("2C") in position.hands[position.turn]
    assert parse_card("3C") in position.play(lesson("far_card").solution).legal_moves()


def test_the_stuck_rival_has_one_card_and_has_just_passed():
    position = lesson("stuck_rival").position
    assert position.cards_left[1 - position.turn] == 1
    assert position.moves[-1] is PASS
    assert position.play(lesson("stuck_rival").solution).legal_moves() == (PASS,)


def test_the_first_of_the_last_two_cards_opens_the_second():
    assert len(lesson("last_two").position.view().hand) == 2
    assert moves("last_two") == [["KH"], ["AH"]]


def test_only_sevens_fit_in_the_long_suit_and_the_answer_is_in_the_longest():
    hand = lesson("long_suit").position.view().hand
    assert moves("long_suit") == [["7S", "7H"]]
    assert Counter(card.suit for card in hand).most_common(1)[0][0] is lesson("long_suit").solution.suit
