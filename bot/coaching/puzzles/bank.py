"""The puzzles and lessons that ship with the package. A line is parsed in full only when it is asked for."""

import random
from bisect import bisect_left
from collections.abc import Container
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Final, NamedTuple

from bot.coaching.puzzles.puzzle import Puzzle, loads

#: A person's next puzzle is one of this many, which are the nearest to their rating.
_NEAREST: Final = 20


class Listing(NamedTuple):
    rating: int
    theme: str | None
    text: str


def _lines(name: str) -> list[str]:
    return files(__package__).joinpath(name).read_text("utf-8").splitlines()


@cache
def listings() -> dict[int, Listing]:
    """By id, from the easiest to the hardest."""
    heads = ((text.split(" ", 3), text) for text in _lines("bank.txt"))
    return {
        int(number): Listing(int(rating), None if theme == "-" else theme, text)
        for (number, rating, theme, _), text in heads
    }


def by_id(number: int) -> Puzzle:
    return loads(listings()[number].text)


def near(rating: int, seen: Container[int], rng: random.Random) -> Puzzle:
    """A puzzle close to a rating, and not one of those `seen` while any other is left."""
    bank = listings()
    fresh = [number for number in bank if number not in seen] or list(bank)
    start = max(bisect_left(fresh, rating, key=lambda number: bank[number].rating) - _NEAREST // 2, 0)
    return by_id(rng.choice(fresh[start : start + _NEAREST]))


def of_the_day(day: date) -> Puzzle:
    """One from the middle half of the bank, the same for everyone."""
    numbers = list(listings())
    return by_id(random.Random(str(day)).choice(numbers[len(numbers) // 4 : -len(numbers) // 4]))


def lesson(index: int) -> Puzzle:
    return loads(_lines("lessons.txt")[index])
