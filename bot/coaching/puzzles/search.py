"""Building the bank and the lessons, which `make puzzles` does. The same seed gives the same files."""

import random
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from pathlib import Path
from typing import Final

from bot.coaching.puzzles import lessons, making
from bot.coaching.puzzles.puzzle import MOST_CARDS, Puzzle
from bot.cpu import expert
from bot.cpu.levels import Level, choose
from bot.cpu.reference import best_looking
from bot.game.round import Round
from bot.game.rules import Rules

SEED: Final = 1
#: How many puzzles `hard` always gets right at its first move, and how many it can get wrong there.
_ORDINARY: Final = 2400
_TRICKY: Final = 800
#: Tricky positions are rare, so the end of each deal is played this many times.
_ENDINGS: Final = 6
_BATCH: Final = 500


def in_deal(number: int) -> Puzzle | None:
    """A puzzle from one deal that `normal` plays against itself: a tricky one if there is one, or else any."""
    rng = random.Random(f"{SEED} {number}")
    late = Round.deal(Rules(), 2, 1, rng)
    while len(late.view().hand) > MOST_CARDS:
        late = late.play(choose(Level.NORMAL, late.view(), rng))
    duel, found = expert.loader.load().solve(late.view()), []
    for _ in range(_ENDINGS):
        for position in _played_on(late, rng):
            if making.is_puzzle(position, duel):
                if list(best_looking(position.view())) != duel.winning_moves(position.view()):
                    return making.make(position, duel)
                found.append(position)
        if not found:  # a race that is not close seldom becomes so
            return None
    # The last few moves of a round give many positions, so larger hands are favoured.
    return making.make(rng.choices(found, [len(one.view().hand) ** 2 for one in found])[0], duel)


def _played_on(position: Round, rng: random.Random) -> Iterator[Round]:
    while position.turn is not None and min(position.cards_left) > 2:
        yield position
        position = position.play(choose(Level.NORMAL, position.view(), rng))


def is_tricky(puzzle: Puzzle) -> bool:
    return making.chance(Level.HARD, puzzle.position, puzzle.solution) < 1


def bank() -> list[Puzzle]:
    """The first puzzles of each kind that the deals give, one a deal, from the easiest to the hardest."""
    found: dict[int, Puzzle] = {}
    wanted = {False: _ORDINARY, True: _TRICKY}
    with ProcessPoolExecutor() as pool:
        for start in count(0, _BATCH):
            for puzzle in filter(None, pool.map(in_deal, range(start, start + _BATCH), chunksize=50)):
                if wanted[tricky := is_tricky(puzzle)] and puzzle.id not in found:
                    found[puzzle.id], wanted[tricky] = puzzle, wanted[tricky] - 1
            print(f"{start + _BATCH} deals, {len(found)} puzzles", flush=True)
            if not any(wanted.values()):
                break
    return sorted(found.values(), key=lambda puzzle: (puzzle.rating, puzzle.id))


if __name__ == "__main__":
    for name, puzzles in ("lessons.txt", map(lessons.make, lessons.LESSONS)), ("bank.txt", bank()):
        Path(__file__).with_name(name).write_bytes("".join(f"{one.dumps()}\n" for one in puzzles).encode())
