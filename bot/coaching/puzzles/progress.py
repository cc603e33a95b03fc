"""A person's puzzle rating, run and missed themes, which are updated in the transaction that ends a game."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Final, NamedTuple, Self

from bot.coaching.puzzles import bank
from bot.events import Event, Transaction
from bot.tables.events import Ended, Opened
from bot.tables.occasions import Occasion, Puzzle
from bot.tables.stages import Ending
from bot.tables.table import Table
from db import puzzles
from db.storage.engine import Row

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
    return table.play.round.winner == _own_seat(table)


@dataclass(frozen=True)
class PuzzleCounted(Event):
    """An answer has moved a person's puzzle rating. `run` is their right answers in a row."""

    table: Table
    run: int


async def puzzle_opened(change: Transaction, event: Opened[Puzzle]) -> None:
    table, script = event.table, event.occasion.script
    if script.source == "bank" and (user_id := table.seats[_own_seat(table)].user_id):
        await puzzles.mark_seen(change.connection, user_id, script.number)


async def puzzle_ended(change: Transaction, event: Ended[Puzzle]) -> None:
    table, script, connection = event.table, event.occasion.script, change.connection
    own, solved = table.seats[_own_seat(table)], is_solved(table)
    if own.user_id is None:
        return
    if script.source == "slip":
        returns_at = None if solved else change.now + SLIP_RETURNS_AFTER
        await puzzles.put_off_slip(connection, own.user_id, script.number, change.now, returns_at)
    # Giving up a puzzle that counts is a miss. One that was opened and forgotten for a week is not.
    forgotten = table.ending is not Ending.PLAYED and own.timeouts
    if script.counts and not forgotten and (listing := bank.listings().get(script.number)):
        progress = Progress.of(await puzzles.progress_of(connection, own.user_id))
        progress = progress.after(listing.rating, listing.theme, solved=solved)
        await puzzles.save_progress(connection, own.user_id, progress._asdict())
        await change.record(PuzzleCounted(table, progress.run))


async def keep_slips(change: Transaction, event: Ended[Occasion]) -> None:
    for seat in event.table.seats:
        if seat.user_id and seat.report and seat.report.puzzle:
            await puzzles.add_slip(change.connection, seat.user_id, event.table.id, change.now + SLIP_RETURNS_AFTER)


def _own_seat(table: Table) -> int:
    return table.play.first_move % 2
