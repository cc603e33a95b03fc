"""Seating a round: tables of even size, entrants of similar standing, and as few repeat meetings as can be found."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from typing import Final

from bot.tournaments.tournament import Bout

_PASSES: Final = 4


def meetings(bouts: Iterable[Bout]) -> Counter[tuple[int, int]]:
    """How often each pair of entrants has shared a table, keyed in both orders."""
    tables: dict[tuple[int, int], list[int]] = {}
    for bout in bouts:
        tables.setdefault((bout.stage, bout.table_number), []).append(bout.entry)
    return Counter((one, other) for table in tables.values() for one, other in product(table, table) if one != other)


def seat(ranked: Sequence[int], size: int, met: Counter[tuple[int, int]], rng: random.Random) -> list[list[int | None]]:
    """Split entrant numbers, ranked best first, into tables of `size`. None is a CPU's seat."""
    count, waiting = -(-len(ranked) // size), list(ranked)
    tables: list[list[int]] = []
    for number in range(count):
        table = [waiting.pop(0)]
        while len(table) < len(ranked) // count + (number < len(ranked) % count):
            table.append(min(waiting, key=lambda entry: _repeats(entry, table, met)))
            waiting.remove(table[-1])
        tables.append(table)
    _spare_the_last_tables(tables, met)
    return [rng.sample([*table, *[None] * (size - len(table))], size) for table in tables]


def _repeats(entry: int, table: Iterable[int], met: Counter[tuple[int, int]]) -> int:
    return sum(met[entry, other] for other in table)


def _spare_the_last_tables(tables: list[list[int]], met: Counter[tuple[int, int]]) -> None:
    """Swap entrants to reduce repeat meetings, as those seated last had no choice. Nearby tables are tried first."""
    pairs = sorted(combinations(range(len(tables)), 2), key=lambda pair: pair[1] - pair[0])
    for _ in range(_PASSES):
        swapped = False
        for upper, lower in ((tables[first], tables[second]) for first, second in pairs):
            for i, j in product(reversed(range(len(upper))), range(len(lower))):
                one, other = upper[i], lower[j]
                if now := _repeats(one, upper, met) + _repeats(other, lower, met):
                    after = _repeats(one, lower, met) + _repeats(other, upper, met) - 2 * met[one, other]
                    if after < now:
                        upper[i], lower[j], swapped = other, one, True
        if not swapped:
            return
