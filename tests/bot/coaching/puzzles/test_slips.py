import random
from dataclasses import replace

import pytest

from bot.coaching.puzzles import bank
from bot.coaching.puzzles.puzzle import loads
from bot.coaching.puzzles.slips import puzzle_in
from bot.cpu.review import review
from bot.game.round import Round
from bot.game.rules import Rules
from tests.support.games import played_at_random
from tests.support.puzzles import faults


def slips(rules, deals):
    """For rounds played at random: each seat's review, and the puzzle made from it."""
    rng = random.Random(3)
    for deal in range(deals):
        round_ = played_at_random(Round.deal(rules, 2, deal % 2, rng), rng)
        for found in review(round_, 0), review(round_, 1):
            yield found, puzzle_in(found)


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(ace="low", opening="seven_of_diamonds", scoring="chips")], ids=["plain", "house"]
)
def test_a_slip_is_a_sound_puzzle_at_a_position_where_the_person_went_wrong(compiled, rules):
    made = [(found, loads(puzzle.dumps())) for found, puzzle in slips(rules, 12) if puzzle]
    assert made
    for found, puzzle in made:
        at = len(puzzle.position.history)
        assert faults(puzzle) == []
        assert puzzle.position.view().hand == found.round.before(at).hands[found.seat]
        assert found.round.moves[at] != puzzle.solution


@pytest.mark.slow
def test_a_round_with_runs_gives_no_puzzle(compiled):
    assert [puzzle for _, puzzle in slips(Rules(runs=True), 12) if puzzle] == []


def test_a_move_that_was_made_for_the_person_is_not_their_slip(compiled):
    puzzle = bank.by_id(next(iter(bank.listings())))
    found = review(puzzle.position.play_all(puzzle.script.lines[1]), puzzle.position.turn)
    at = len(puzzle.position.history)
    assert puzzle_in(replace(found, unchosen=frozenset(range(at)))).id == puzzle.id
    assert puzzle_in(replace(found, unchosen=frozenset(range(at + 1)))) is None
    assert puzzle_in(replace(found, hinted=frozenset(range(at + 1)))) is None
