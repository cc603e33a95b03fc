import json

import pytest

from bot.coaching.puzzles import bank
from bot.game.records import from_record
from tests.support.in_process import call_main
from tests.support.plain_search import winning_moves


def listed(*arguments):
    return call_main("puzzles", *arguments).stdout


def test_a_listed_puzzle_replays_to_the_position_that_its_solution_wins():
    output = listed("--count", 10)
    puzzles = [json.loads(line) for line in output.splitlines()]
    assert len(puzzles) == 10
    assert call_main("replay", stdin=output.encode()).returncode == 0
    for puzzle in puzzles:
        assert list(map(str, winning_moves(from_record(puzzle)))) == [puzzle["solution"]]
        assert (puzzle["rating"], puzzle["theme"]) == bank.listings()[puzzle["id"]][:2]


def test_the_seed_decides_the_sample():
    assert listed("--count", 3, "--seed", 5) == listed("--count", 3, "--seed", 5) != listed("--count", 3, "--seed", 6)


@pytest.mark.parametrize("arguments", [(), ("--count", 100)])
def test_no_count_or_too_large_a_one_lists_the_whole_bank(monkeypatch, arguments):
    small = dict(list(bank.listings().items())[:5])
    monkeypatch.setattr(bank, "listings", lambda: small)
    assert sorted(json.loads(line)["id"] for line in listed(*arguments).splitlines()) == sorted(small)


def test_a_count_of_nothing_is_a_usage_error():
    assert call_main("puzzles", "--count", 0).returncode == 2
