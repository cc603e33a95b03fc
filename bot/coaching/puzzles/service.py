"""Opening a puzzle or a lesson as a table, which is then played like any other."""

import random
from contextlib import suppress
from typing import Final

from bot.coaching.puzzles import bank
from bot.coaching.puzzles.lessons import LESSONS
from bot.coaching.puzzles.progress import Progress
from bot.coaching.puzzles.puzzle import Puzzle, loads
from bot.cpu.levels import Level
from bot.errors import AlreadyOpen, Refused
from bot.game.match import Match
from bot.game.relabelling import shuffled_suits
from bot.game.rules import MatchRules
from bot.tables import leaving, occasions, play, script
from bot.tables.new_games import NewGames
from bot.tables.options import Options
from bot.tables.service import TableService
from bot.tables.stages import Play
from bot.tables.table import Caller, Seat, Table
from db import puzzles
from db.tables import games

#: Seconds for which a finished puzzle's table is kept, for the buttons on its message.
_KEPT_FOR: Final = 24 * 3600


class Puzzles:
    """A person has one puzzle that counts open at a time, so a hard one cannot be skipped. Any other can be."""

    def __init__(self, tables: TableService, new_games: NewGames) -> None:
        self._tables = tables
        self._database = tables.database
        self._new_games = new_games

    async def progress(self, user_id: int) -> Progress:
        return Progress.of(await self._database.fetch(puzzles.progress_of, user_id))

    async def next(self, caller: Caller) -> Table:
        """The caller's open puzzle if it counts, or else a new one."""
        if (table := await self._open(caller)) and not _puzzle_of(table).script.counts:
            await self._tables.change(table.id, leaving.stop)
            table = None
        if table is None:
            rng, puzzle = random.SystemRandom(), await self._choose(caller)
            await self._clear_away(caller)
            puzzle = puzzle.relabelled(shuffled_suits(puzzle.position.rules, rng))
            try:
                return await self._new_games.create(_table(puzzle, caller, f"puzzle {caller.id}"))
            except AlreadyOpen as race:
                table = await self._tables.get(race.game_id)
        return (await self._tables.change(table.id, lambda latest: play.follow(latest, caller), caller)).state

    async def _clear_away(self, caller: Caller) -> None:
        await self._database.commit(puzzles.clear_away, caller.id, self._tables.now() - _KEPT_FOR)

    async def _open(self, caller: Caller) -> Table | None:
        game_id = await self._database.fetch(games.in_slot, f"puzzle {caller.id}")
        return next(iter(await self._tables.readable([game_id] if game_id else [])), None)

    async def _choose(self, caller: Caller) -> Puzzle:
        """One of the caller's slips that is due, but never two in a row, or else a puzzle near their rating."""
        last = await self._database.fetch(puzzles.latest_script, caller.id)
        after_slip = last is not None and script.loads(last).source == "slip"
        for game_id in (
            [] if after_slip else await self._database.fetch(puzzles.slips_due, caller.id, self._tables.now())
        ):
            with suppress(Refused):  # a game that cannot be read must not hold back the others
                return _slip(await self._tables.get(game_id), caller)
        rating, seen = (await self.progress(caller.id)).rating, await self._database.fetch(puzzles.seen_by, caller.id)
        puzzle = bank.near(rating, set(seen), random.SystemRandom())
        return puzzle._replace(script=puzzle.script._replace(counts=True))

    async def shared(self, caller: Caller, number: int, suits: str | None) -> Table:
        """A puzzle that was posted. It does not count, since its answer may have been told."""
        if number not in bank.listings():
            raise Refused("bad_button")
        opened = (table := await self._open(caller)) and _puzzle_of(table).script
        if opened and opened.counts and opened.number == number:
            return await self.next(caller)
        puzzle = bank.by_id(number)
        suits = suits or shuffled_suits(puzzle.position.rules, random.SystemRandom())
        return await self._aside(puzzle.relabelled(suits), caller)

    async def slip(self, caller: Caller, game_id: int) -> Table:
        return await self._aside(_slip(await self._tables.get(game_id, caller), caller), caller)

    async def lesson(self, caller: Caller, index: int) -> Table:
        if index >= len(LESSONS):
            raise Refused("bad_button")
        puzzle = bank.lesson(index)
        return await self._aside(puzzle._replace(script=puzzle.script._replace(source="lesson", number=index)), caller)

    async def finished(self, caller: Caller, game_id: int) -> tuple[Table, Puzzle]:
        """One of the caller's puzzles that is over, with its table."""
        table = await self._tables.get(game_id, caller)
        if table.ending is None:
            raise Refused("not_over")
        return table, _puzzle_of(table)

    async def again(self, caller: Caller, game_id: int) -> Table:
        _, puzzle = await self.finished(caller, game_id)
        return await self._aside(puzzle._replace(script=puzzle.script._replace(counts=False)), caller)

    async def _aside(self, puzzle: Puzzle, caller: Caller) -> Table:
        await self._clear_away(caller)
        return await self._new_games.create_instead(_table(puzzle, caller, f"puzzle aside {caller.id}"))


def _puzzle_of(table: Table) -> Puzzle:
    if not isinstance(table.occasion, occasions.Puzzle):  # a button's id can name any game
        raise Refused("not_over")
    return Puzzle(table.play.round.before(table.play.first_move), table.occasion.script)


def _slip(old: Table, caller: Caller) -> Puzzle:
    report = old.seats[old.seat_of(caller)].report
    if report is None or report.puzzle is None:
        raise Refused("bad_button")
    puzzle = loads(report.puzzle)
    return puzzle._replace(script=puzzle.script._replace(source="slip", number=old.id))


def _table(puzzle: Puzzle, caller: Caller, slot: str) -> Table:
    position, options = puzzle.position, Options(MatchRules(puzzle.position.rules))
    seats = [Seat(caller.id, caller.name) if seat == position.turn else Seat(level=Level.EXPERT) for seat in (0, 1)]
    stage = Play.begin(Match.begin(options.match, 2), position)
    return Table(occasions.Puzzle(puzzle.script), caller.place, stage, options, tuple(seats), slot=slot)
