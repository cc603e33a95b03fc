"""Leaderboards and players' pages. Each reads one server's rows only."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any, Final, NamedTuple

from bot.tables.results import day_of, periods
from bot.tables.table import Caller
from db import dailies, people, standings
from db.engine import Database

RANKINGS: Final = ("wins", "rating", "chips", "daily", "today")
PERIODS: Final = ("all", "month")
PAGE_SIZE: Final = 10
CHART_GAMES: Final = 100


class Entry(NamedTuple):
    #: Equal figures share a place.
    place: int
    user_id: int
    name: str | None
    figures: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Leaderboard:
    ranking: str
    period: str
    page: int
    pages: int
    entries: Sequence[Entry]
    own: Entry | None


@dataclass(frozen=True, slots=True)
class PlayerPage:
    period: str
    name: str | None
    #: None for someone who has not played here.
    totals: Mapping[str, Any] | None
    daily_streak: int
    #: (wins, games) by CPU level, and under None for games with other people.
    by_level: Mapping[str | None, tuple[int, int]]
    #: (ahead, behind, games) against the caller.
    head_to_head: tuple[int, int, int]
    #: Results, newest first.
    recent: Sequence[Mapping[str, Any]]


class DailyResult(NamedTuple):
    day: date
    won: bool
    held: int
    streak: int


class Stats:
    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self._database = database
        self._now = now

    async def leaderboard(self, caller: Caller, ranking: str, period: str, page: int) -> Leaderboard:
        today = day_of(self._now())
        board = standings.ranking(ranking, caller.guild_id, periods(today)[period == "month"], today.toordinal())
        async with self._database.read() as connection:
            pages = max(1, math.ceil(await standings.count(connection, board) / PAGE_SIZE))
            page = min(max(page, 1), pages)
            offset, entries = (page - 1) * PAGE_SIZE, list[Entry]()
            for row in await standings.entries(connection, board, offset=offset, limit=PAGE_SIZE):
                if not entries:
                    place = 1 + await standings.count(connection, board, row.figure)
                elif row.figure != entries[-1].figures["figure"]:
                    place = offset + len(entries) + 1
                entries.append(Entry(place, row.user_id, row.name, row._asdict()))
            own = None
            for row in await standings.entries(connection, board, user_id=caller.id):
                place = 1 + await standings.count(connection, board, row.figure)
                own = Entry(place, row.user_id, row.name, row._asdict())
        return Leaderboard(ranking, period, page, pages, entries, own)

    async def player(self, caller: Caller, user_id: int, period: str) -> PlayerPage:
        today, monthly, guild_id = day_of(self._now()), period == "month", caller.guild_id
        since = datetime(today.year, today.month, 1, tzinfo=UTC).timestamp() if monthly else 0
        async with self._database.read() as connection:
            name = await people.name_of(connection, guild_id, user_id)
            totals = await standings.totals(connection, guild_id, periods(today)[monthly], user_id)
            levels = await standings.by_level(connection, guild_id, user_id, since)
            recent = await standings.recent(connection, guild_id, user_id, since, CHART_GAMES)
            ahead = behind = shared = 0
            if user_id != caller.id:
                ahead, behind, shared = await standings.head_to_head(connection, guild_id, user_id, caller.id, since)
        return PlayerPage(
            period,
            name,
            totals._asdict() if totals else None,
            totals.daily_streak if totals and totals.daily_day >= today.toordinal() - 1 else 0,
            {row[0]: (row[1], row[2]) for row in levels},
            (ahead, behind, shared),
            [row._asdict() for row in recent],
        )

    async def daily_result(self, user_id: int, day: date) -> DailyResult | None:
        """How the first attempt at a day's deal went, once it is over."""
        async with self._database.read() as connection:
            row = await dailies.attempt(connection, user_id, day.toordinal())
        return DailyResult(day, row.won, row.held, row.streak) if row and row.won is not None else None
