"""Seating a round: tables of even size, entrants of similar standing, and as few repeat meetings as can be found."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import Final

from bot.tournaments.tournament import Bout

_PASSES: Final = 4
#: The steps that a search for a seating with no repeat may take. It can run out only with many entrants, late on.
_MOST_STEPS: Final = 150_000


def meetings(bouts: Iterable[Bout]) -> Counter[tuple[int, int]]:
    """How often each pair of entrants has shared a table, keyed in both orders."""
    tables: dict[tuple[int, int], list[int]] = {}
    for bout in bouts:
        tables.setdefault((bout.leg, bout.table_number), []).append(bout.entry)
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
    if any(_repeats(entry, table, met) for table in tables for entry in table):
        tables = _Search(ranked, met).tables([len(table) for table in tables]) or tables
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


class _Search:
    """A backtracking search for tables of strangers. A set of entrants is an int, with a bit for each by rank."""

    def __init__(self, ranked: Sequence[int], met: Counter[tuple[int, int]]) -> None:
        self._ranked = ranked
        self._strangers = [
            sum(1 << at for at, other in enumerate(ranked) if other != one and not met[one, other]) for one in ranked
        ]
        self._hopeless = set[tuple[int, int]]()
        self._steps = 0

    def tables(self, sizes: list[int]) -> list[list[int]] | None:
        found = self._seat((1 << len(self._ranked)) - 1, sizes)
        return found and [[self._ranked[at] for at in table] for table in sorted(map(sorted, found))]

    def _seat(self, waiting: int, sizes: list[int]) -> list[list[int]] | None:
        if not waiting:
            return []
        if (waiting, len(sizes)) in self._hopeless:
            return None
        members = self._members(waiting)
        first = min(members, key=lambda at: (self._strangers[at] & waiting).bit_count())  # the hardest to seat
        for size in sorted(set(sizes), reverse=True):
            rest = sizes.copy()
            rest.remove(size)
            for table in self._tables_with([first], self._strangers[first] & waiting, size):
                if (others := self._seat(waiting & ~sum(1 << at for at in table), rest)) is not None:
                    return [table, *others]
        self._hopeless.add((waiting, len(sizes)))
        return None

    def _tables_with(self, table: list[int], candidates: int, size: int) -> Iterator[list[int]]:
        """Each way to fill a table from `candidates`, trying those of the nearest standing first."""
        if len(table) == size:
            yield table
            return
        for at in sorted(self._members(candidates), key=lambda at: abs(at - table[0])):
            if self._steps > _MOST_STEPS:
                return
            candidates &= ~(1 << at)
            yield from self._tables_with([*table, at], candidates & self._strangers[at], size)

    def _members(self, entrants: int) -> list[int]:
        self._steps += 1
        members = []
        while entrants:
            members.append((entrants & -entrants).bit_length() - 1)
            entrants &= entrants - 1
        return members
