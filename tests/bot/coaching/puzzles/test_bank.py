import math
import random
from datetime import date, timedelta
from importlib.resources import files
from statistics import fmean

import pytest

from bot.coaching.puzzles import bank, search
from bot.coaching.puzzles.puzzle import taken_back
from bot.cpu.reference import best_looking
from bot.game.cards import Suit
from tests.support.puzzles import faults, pauses_of

NUMBERS = list(bank.listings())
SAMPLE = random.Random(1).sample(NUMBERS, 40)
PARTS = 8
QUARTER = len(NUMBERS) // 4
SOME_OR_ALL = pytest.mark.parametrize("step", [8, pytest.param(1, marks=pytest.mark.slow)])


def shape(position):
    """Who holds each card of each row, with the suits' names forgotten."""
    own, rival = position.hands[position.turn], position.hands[1 - position.turn]
    return tuple(sorted(tuple((card in own, card in rival) for card in position.layout.row(suit)) for suit in Suit))


def solved_by_hard(numbers):
    """The share that `hard` gets right at every choice. It picks at random among the cards that look best."""

    def chance(puzzle):
        picks = [(puzzle.script.lines[0][at], best_looking(position.view())) for at, position in pauses_of(puzzle)]
        return math.prod((right in cards) / len(cards) for right, cards in picks)

    return fmean(chance(bank.by_id(number)) for number in numbers)


@pytest.mark.parametrize(
    "numbers",
    [
        pytest.param(SAMPLE, id="sample"),
        *(pytest.param(NUMBERS[part::PARTS], id=f"part {part}", marks=pytest.mark.slow) for part in range(PARTS)),
    ],
)
def test_the_plain_search_proves_each_puzzle(numbers):
    assert {number: found for number in numbers if (found := faults(bank.by_id(number)))} == {}


def test_the_proof_notices_a_wrong_solution_and_a_missing_line():
    puzzle = bank.by_id(NUMBERS[0])
    right, wrong = puzzle.script.lines
    swapped, short = (
        puzzle._replace(script=puzzle.script._replace(lines=lines)) for lines in [(wrong, right), (right,)]
    )
    assert "pause 0 has no single winning move" in faults(swapped)
    assert faults(short) == ["a move at pause 0 has no line"]


def test_the_bank_has_three_thousand_puzzles_in_under_a_megabyte():
    stored = files("bot.coaching.puzzles").joinpath("bank.txt").read_bytes()
    assert len(NUMBERS) >= 3000
    assert len(stored.splitlines()) == len(NUMBERS)
    assert len(stored) < 1_000_000


@SOME_OR_ALL
def test_puzzles_are_late_short_and_differ_by_more_than_their_suits(step):
    puzzles = [bank.by_id(number) for number in NUMBERS[::step]]
    assert len({shape(puzzle.position) for puzzle in puzzles}) == len(puzzles)
    assert [puzzle.id for puzzle in puzzles] == NUMBERS[::step]
    assert max(len(puzzle.position.view().hand) for puzzle in puzzles) <= 12
    assert {len(puzzle.script.pauses) for puzzle in puzzles} == {1, 2, 3}
    assert {puzzle.script.pauses[0] for puzzle in puzzles} == {0}
    assert min(len(position.legal_moves()) for puzzle in puzzles for _, position in pauses_of(puzzle)) > 1


def test_taking_moves_back_gives_the_position_that_replaying_gives():
    for puzzle in bank.by_id(SAMPLE[0]), bank.lesson(0), bank.lesson(7):
        positions = puzzle.position.play_all(puzzle.script.lines[-1]).positions()
        assert [taken_back(positions[-1], at) for at in range(len(positions) - 1)] == positions[:-1]


def test_shuffling_the_suits_keeps_a_puzzles_id_and_its_proof():
    shuffled = bank.by_id(SAMPLE[0]).relabelled("HDCS")
    assert shuffled.solution != bank.by_id(SAMPLE[0]).solution
    assert shuffled.id == SAMPLE[0]
    assert faults(shuffled) == []


@SOME_OR_ALL
def test_hard_solves_forty_points_more_of_the_easiest_quarter_than_of_the_hardest(step):
    ranked = sorted(NUMBERS, key=lambda number: bank.listings()[number].rating)
    assert solved_by_hard(ranked[:QUARTER:step]) - solved_by_hard(ranked[-QUARTER::step]) >= 0.4


def test_the_first_deals_of_the_seed_give_puzzles_of_the_bank(compiled):
    made = [puzzle for puzzle in map(search.in_deal, range(15)) if puzzle]
    assert len(made) >= 2
    assert [puzzle.dumps() for puzzle in made] == [bank.listings()[puzzle.id].text for puzzle in made]


@pytest.mark.parametrize("rating", [900, 1200, 1600])
def test_the_next_puzzle_is_near_the_rating(rating):
    assert abs(bank.near(rating, (), random.Random(1)).rating - rating) <= 50


@pytest.mark.parametrize("rating", [0, 1200, 5000])
def test_the_one_unseen_puzzle_is_given_whatever_the_rating(rating):
    assert bank.near(rating, set(NUMBERS) - {SAMPLE[0]}, random.Random(1)).id == SAMPLE[0]


def test_someone_who_has_seen_every_puzzle_still_gets_one_near_their_rating():
    assert abs(bank.near(1200, set(NUMBERS), random.Random(1)).rating - 1200) <= 50


def test_each_day_of_a_week_has_its_own_puzzle_which_is_the_same_whenever_it_is_asked_for():
    week = [date(2026, 1, 1) + timedelta(days) for days in range(7)]
    assert len({bank.of_the_day(day).id for day in week * 2}) == 7
