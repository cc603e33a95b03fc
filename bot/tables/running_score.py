"""The score that the same people keep from one game to the next. It is counted from their stored results."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from bot.tables import options
from bot.tables.table import Table
from db.storage.engine import Connection, Row
from db.tables import running_scores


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


def is_kept_after(table: Table) -> bool:
    """Whether a table is a finished game between people, outside any tournament, with none of them erased."""
    people = [seat.user_id for seat in table.seats if seat.level is None]
    friendly = table.occasion.offers_rematch and len(people) > 1 and None not in people
    return friendly and table.ending is not None and table.round is not None


async def after(connection: Connection, table: Table) -> RunningScore | None:
    """The score as a finished game left it, if that game counts towards it and is not its first."""
    people = [seat.user_id for seat in table.seats if seat.user_id]
    score = await load(connection, table.place.guild_id, people, table.id)
    return score if score.last_game == table.id and score.games > 1 else None


async def load(
    connection: Connection, guild_id: int, people: Collection[int], up_to: int | None = None
) -> RunningScore:
    """The score of exactly these people since their last fresh start, after the game `up_to` or else as it is now."""
    rows = await running_scores.results_together(connection, guild_id, people, up_to)
    games: list[list[Row]] = []
    for game_id, group in groupby(rows, key=lambda row: row.game_id):
        results = list(group)
        if game_id != up_to and all(row.afresh for row in results):
            break
        if len(results) == len(people) and not results[0].void:
            games.append(results)
    counted = [row for results in games for row in results]
    lines = {
        person: _line(theirs) for person in people if (theirs := [row for row in counted if row.user_id == person])
    }
    latest = games[0] if games else []
    asked = [row.user_id for row in latest if row.afresh]
    return RunningScore(len(games), latest[0].game_id if latest else None, _unit(counted), lines, asked)


def _line(results: Sequence[Row]) -> Line:
    return Line(
        sum(row.place == 1 and not row.drawn for row in results),
        fmean(row.place for row in results),
        sum(row.total if row.chips is None else row.chips for row in results),
    )


def _unit(results: Sequence[Row]) -> str | None:
    kinds = {options.loads(row.options).rules.score_kind for row in results}
    return kinds.pop() if len(kinds) == 1 and kinds <= {"points", "pips", "chips"} else None
