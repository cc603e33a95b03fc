"""The score that the same people keep from one game to the next. It is counted from their stored results."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from bot.events import Transaction
from bot.tables import options
from bot.tables.events import Revised
from bot.tables.table import Table
from db.storage.engine import Connection, Row
from db.tables import games, running_scores


class Line(NamedTuple):
    wins: int
    average_place: float
    total: int


class RunningScore(NamedTuple):
    games: int
    last_game: int | None
    #: What every game's total counted: `points`, `pips` or `chips`. None if they cannot be added up.
    unit: str | None
    #: By user id.
    lines: Mapping[int, Line]
    #: The people who have asked for the score to end with its last game.
    asked_afresh: Collection[int] = ()


def people_scored(table: Table) -> list[int]:
    """Whose score a table shows: the people of a finished game outside any tournament, or a pair in a rematch."""
    people = [seat.user_id for seat in table.seats if seat.level is None]
    people += [] if table.round else [one.user_id for one in table.guests]
    if table.ending:
        shown = table.occasion.offers_rematch and table.round is not None
    else:
        shown = table.first_game is not None and table.occasion.seating == "invitation"
    return [one for one in people if one] if shown and len(people) > 1 and None not in people else []


async def at(connection: Connection, table: Table) -> RunningScore | None:
    """The score so far. For a finished game it is as that game left it, if the game counts and is not the first."""
    score = await load(connection, table.place.guild_id, people_scored(table), table.id)
    return score if not table.ending or (score.last_game == table.id and score.games > 1) else None


async def revise(change: Transaction, game_id: int, *, itself: bool) -> None:
    """Have the boards drawn again whose score follows from a game's result. Call this before changing any totals."""
    game_ids = [*await running_scores.later_games(change.connection, game_id), *[game_id] * itself]
    await games.mark_revised(change.connection, game_ids)
    for one in game_ids:
        await change.record(Revised(one))


async def load(connection: Connection, guild_id: int, people: Collection[int], up_to: int) -> RunningScore:
    """Exactly these people's score since their last fresh start: after the game `up_to`, if it has a result."""
    rows = await running_scores.results_together(connection, guild_id, people, up_to)
    together: list[list[Row]] = []
    for game_id, group in groupby(rows, key=lambda row: row.game_id):
        results = list(group)
        if game_id != up_to and all(row.afresh for row in results):
            break
        if len(results) == len(people) and not results[0].void:
            together.append(results)
    counted = [row for results in together for row in results]
    lines = {
        person: _line(theirs) for person in people if (theirs := [row for row in counted if row.user_id == person])
    }
    latest = together[0] if together else []
    asked = [row.user_id for row in latest if row.afresh]
    return RunningScore(len(together), latest[0].game_id if latest else None, _unit(counted), lines, asked)


def _line(results: Sequence[Row]) -> Line:
    return Line(
        sum(row.place == 1 and not row.drawn for row in results),
        fmean(row.place for row in results),
        sum(_total(row) for row in results),
    )


def _total(result: Row) -> int:
    if result.chips is not None:
        return int(result.chips)
    if result.total is not None:
        return int(result.total)
    # Releases up to 1.2.0 stored only each seat's own total.
    return int(result.own + (result.opposite if options.loads(result.options).rules.teams else 0))


def _unit(results: Sequence[Row]) -> str | None:
    kinds = {options.loads(row.options).rules.score_kind for row in results}
    return kinds.pop() if len(kinds) == 1 and kinds <= {"points", "pips", "chips"} else None
