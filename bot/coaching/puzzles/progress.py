"""A person's puzzle rating, run and missed themes, which are updated in the transaction that ends a game."""

import json
from collections import Counter
from typing import Final, NamedTuple, Self

from bot.coaching.puzzles import bank
from bot.tables.table import Ending, Table
from db import puzzles
from db.storage.engine import Connection, Row

#: Seconds until one of a person's own slips comes back as a puzzle.
SLIP_RETURNS_AFTER: Final = 3 * 24 * 3600
#: The most that one answer moves a rating, as in Elo's system: during the first few puzzles, and after them.
_FIRST_STEP: Final = 80
_STEP: Final = 32
_FIRST_FEW: Final = 10


class Progress(NamedTuple):
    rating: int = 900
    #: What the last answer that counted did to the rating.
    change: int = 0
    answers: int = 0
    run: int = 0
    best_run: int = 0
    #: How many puzzles of each theme were missed, as JSON.
    misses: str = "{}"

    @classmethod
    def of(cls, row: Row | None) -> Self:
        return cls(*(getattr(row, name) for name in cls._fields)) if row else cls()

    @property
    def weakest_theme(self) -> str | None:
        return next((theme for theme, _ in Counter(json.loads(self.misses)).most_common(1)), None)

    def after(self, difficulty: int, theme: str | None, *, solved: bool) -> "Progress":
        expected = 1 / (1 + 10 ** ((difficulty - self.rating) / 400))
        change = round((_FIRST_STEP if self.answers < _FIRST_FEW else _STEP) * (solved - expected))
        run, misses = self.run + 1 if solved else 0, Counter(json.loads(self.misses))
        misses.update([theme] if theme and not solved else [])
        return Progress(
            self.rating + change, change, self.answers + 1, run, max(run, self.best_run), json.dumps(misses)
        )


def is_solved(table: Table) -> bool:
    return table.dealt[1].winner == _own_seat(table)


async def puzzle_opened(connection: Connection, table: Table) -> None:
    if table.script and table.script.source == "bank" and (user_id := table.seats[_own_seat(table)].user_id):
        await puzzles.mark_seen(connection, user_id, table.script.number)


async def puzzle_ended(connection: Connection, table: Table, now: float) -> Progress | None:
    """Record an answer. Returns the person's progress if it counted."""
    script, own = table.script, table.seats[_own_seat(table)]
    if script is None or (user_id := own.user_id) is None:
        return None
    # Giving up a puzzle that counts is a miss. One that was opened and forgotten for a week is not.
    if table.ending is not Ending.PLAYED and (own.timeouts or not script.counts):
        return None
    solved = is_solved(table)
    if script.source == "slip":
        await puzzles.put_off_slip(
            connection, user_id, script.number, now, None if solved else now + SLIP_RETURNS_AFTER
        )
    if not script.counts or (listing := bank.listings().get(script.number)) is None:
        return None
    progress = Progress.of(await puzzles.progress_of(connection, user_id))
    progress = progress.after(listing.rating, listing.theme, solved=solved)
    await puzzles.save_progress(connection, user_id, progress._asdict())
    return progress


async def keep_slips(connection: Connection, table: Table, now: float) -> None:
    for seat in table.seats:
        if seat.user_id and seat.report and seat.report.puzzle:
            await puzzles.add_slip(connection, seat.user_id, table.id, now + SLIP_RETURNS_AFTER)


def _own_seat(table: Table) -> int:
    return table.first_move % 2
