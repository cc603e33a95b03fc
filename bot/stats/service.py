"""Leaderboards and players' pages. Each reads one server's rows only."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Any, Final, NamedTuple

from bot.days import day_of
from bot.errors import Refused
from bot.identity import Identity
from bot.stats.form import Form, form_of
from bot.stats.rankings import RANKINGS
from bot.stats.spans import Span
from bot.stats.streaks import MILESTONES, days_up_to, server_streak
from bot.stats.totals import between_people, is_span, key, periods, read_rating
from bot.tables import options
from bot.tables.table import Caller
from db import tournaments
from db.community import marks, moderation, people, servers
from db.stats import leaderboards, standings
from db.storage.engine import Connection, Database, Row
from db.tables import daily

PERIODS: Final = ("all", "month", "season")
PAGE_SIZE: Final = 10
CHART_GAMES: Final = 100
_FIRST_GAMES_OWN: Final = (
    "chips",
    "daily_day",
    "daily_streak",
    "daily_forgiven",
    "days_played",
    "days_won",
    "rating_order",
)


class LeaderboardRow(NamedTuple):
    #: Equal figures share a place.
    place: int
    user_id: int
    who: Identity
    figures: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Leaderboard:
    ranking: str
    period: str
    page: int
    pages: int
    entries: Sequence[LeaderboardRow]
    own: LeaderboardRow | None
    #: For the ranking of one daily deal: its day.
    day: date | None = None
    #: The game whose results are counted, or None for all games.
    game: str | None = None
    span: Span | None = None
    #: For a month or a season that is over: who won most games in it.
    champions: tuple[Identity, ...] = ()
    #: How many people are on all its pages.
    size: int = 0


@dataclass(frozen=True, slots=True)
class PlayerPage:
    period: str
    who: Identity
    #: Whether the player has played, entered or moderated here.
    known_here: bool
    #: None for someone who has not played here.
    totals: Mapping[str, Any] | None
    daily_streak: int
    #: (wins, games) by CPU level, and under None for games with other people.
    by_level: Mapping[str | None, tuple[int, int]]
    #: (ahead, behind, games) against the caller.
    head_to_head: tuple[int, int, int]
    #: Results, newest first.
    recent: Sequence[Mapping[str, Any]]
    game: str | None = None
    #: Each game's present rating and whether it is provisional, whatever the period.
    ratings: Mapping[str, tuple[int, bool]] = field(default_factory=dict)
    #: The months and seasons in which the player was champion, and the times of their tournament wins.
    championships: Sequence[str] = ()
    tournaments_won: Sequence[float] = ()
    form: Form | None = None


class DailyResult(NamedTuple):
    day: date
    won: bool
    moves_keeping_win: int
    streak: int
    lives: int


class DailyStanding(NamedTuple):
    """Where a person stands with the daily deal."""

    streak: int
    #: Whether they have begun today's, and how it went once it is over.
    begun: bool
    result: DailyResult | None


class News(NamedTuple):
    """What a server's daily post tells."""

    yesterday: Leaderboard
    streak: int
    #: Those whose own streak reached a milestone yesterday, the longest first. It is each row's `figure`.
    milestones: Sequence[LeaderboardRow]
    #: The month and the season that have ended since the last post, if they have.
    ended: Sequence[Leaderboard]


class Stats:
    def __init__(self, database: Database, now: Callable[[], float]) -> None:
        self._database = database
        self._now = now

    async def leaderboard(
        self,
        caller: Caller,
        ranking: str,
        period: str | None,
        page: int,
        day: date | None = None,
        *,
        game: str | None = None,
        page_size: int = PAGE_SIZE,
    ) -> Leaderboard:
        """`period` is one of PERIODS, a month or a season. None means the current season, or all time if none.

        `day` picks the daily deal for the `today` ranking. The default is today's.
        """
        if (how := RANKINGS.get(ranking)) is None:
            raise Refused("bad_option")
        today, guild_id = day_of(self._now()), caller.guild_id
        day = day or today if how.covers == "day" else None
        async with self._database.read() as connection:
            server = await servers.load(connection, guild_id)
            if how.by_game and how.game and not game:
                game = options.loads(server.options).form
            game = game if how.by_game else how.game
            if how.covers == "present":
                monthly = Span.of(period, today, 0, "").name != "all"
                span = Span.of("month" if monthly else "all", today, 0, "")
                days = await days_up_to(connection, guild_id, today)
            else:
                first = await standings.first_period(connection, guild_id)
                span = Span.of(period, today, server.season, (first or "")[:7])
                days = leaderboards.Days((day or today).toordinal())
            board = how.query(guild_id, key(span.key, between_people(game) if how.people_only else game), days)
            board = await leaderboards.as_listed(connection, board, guild_id)
            size = await leaderboards.count(connection, board)
            hidden = await marks.people_with(connection, guild_id, marks.HIDDEN)
            pages = max(1, math.ceil(size / page_size))
            page = min(max(page, 1), pages)
            offset, entries = (page - 1) * page_size, list[LeaderboardRow]()
            for row in await leaderboards.entries(connection, board, offset=offset, limit=page_size, size=size):
                if not entries:
                    place = 1 + await leaderboards.count(connection, board, row.figure)
                elif row.figure != entries[-1].figures["figure"]:
                    place = offset + len(entries) + 1
                entries.append(_row(place, row, hidden))
            own = None
            for row in await leaderboards.entries(connection, board, user_id=caller.id):
                place = 1 + await leaderboards.count(connection, board, row.figure)
                own = _row(place, row, hidden)
            champions = await _champions(connection, guild_id, span.key) if span.past and not day else []
        names = tuple(_row(1, row, hidden).who for row in champions)
        return Leaderboard(ranking, span.name, page, pages, entries, own, day, game, span, names, size)

    async def player(
        self, caller: Caller, user_id: int, period: str, game: str | None = None, *, called: str | None = None
    ) -> PlayerPage:
        """`called` is Discord's name for the player, for when none is stored."""
        today, monthly, guild_id = day_of(self._now()), period == "month", caller.guild_id
        since = datetime(today.year, today.month, 1, tzinfo=UTC).timestamp() if monthly else 0
        lifetimes = {one: periods(today, one)[0] for one in options.FORMS if game in (None, one)}
        async with self._database.read() as connection:
            season = await moderation.in_force(connection, guild_id, action="season")
            when = Span.of(period, today, season.subject if season else 0, "")
            since = season.done_at if season and when.name == "season" else since
            span, first_span = key(when.key, game), key(when.key)
            championships = await _championships(connection, guild_id, user_id, today, season.subject if season else 0)
            days = await days_up_to(connection, guild_id, today)
            cups = await tournaments.titles(connection, guild_id, user_id)
            name = await people.name_of(connection, guild_id, user_id)
            hidden = user_id != caller.id and await marks.has(connection, guild_id, user_id, marks.HIDDEN)
            found = await standings.all_totals(connection, guild_id, [span, first_span, *lifetimes.values()], user_id)
            levels = await standings.by_level(connection, guild_id, user_id, since, game)
            recent = await standings.recent(connection, guild_id, user_id, since, CHART_GAMES, game)
            ahead = behind = shared = 0
            if user_id != caller.id:
                ahead, behind, shared = await standings.head_to_head(
                    connection, guild_id, user_id, caller.id, since, game
                )
        rows = {row.period: row._asdict() for row in found}
        totals = rows.get(span)
        if game is None and first_span in rows:
            totals = (totals or rows[first_span]) | {column: rows[first_span][column] for column in _FIRST_GAMES_OWN}
        orders = {one: rows[key]["rating_order"] for one, key in lifetimes.items() if key in rows}
        return PlayerPage(
            when.name,
            Identity(user_id, name or called, hidden),
            bool(name),
            totals,
            totals["daily_streak"] if totals and days.keep_streak(totals["daily_day"], totals["daily_forgiven"]) else 0,
            {row[0]: (row[1], row[2]) for row in levels},
            (ahead, behind, shared),
            [row._asdict() for row in recent],
            game,
            {one: read_rating(order) for one, order in orders.items() if order is not None},
            championships,
            cups,
            form_of([row.report for row in recent if row.report and not row.hinted]),
        )

    async def is_first_loss(self, user_id: int, game_id: int) -> bool:
        """Whether a person had lost no other game, in any server, before this one."""
        return not await self._database.fetch(standings.lost_before, user_id, game_id)

    async def daily_result(self, user_id: int, day: date) -> DailyResult | None:
        """How the first attempt at a day's deal went, once it is over."""
        row = await self._database.fetch(daily.attempt, user_id, day.toordinal())
        return _daily_result(row)

    async def daily_standing(self, caller: Caller) -> DailyStanding:
        today = day_of(self._now())
        async with self._database.read() as connection:
            last = await daily.last_attempt(connection, caller.id, today.toordinal() + 1)
            if not (
                last and (await days_up_to(connection, caller.guild_id, today)).keep_streak(last.day, last.forgiven)
            ):
                return DailyStanding(0, False, None)
        begun = last.day == today.toordinal()
        return DailyStanding(last.streak, begun, _daily_result(last) if begun else None)

    async def news(self, guild_id: int, today: date) -> News:
        nobody, yesterday = Caller(0, "", guild_id, 0), today - timedelta(days=1)
        async with self._database.read() as connection:
            posted = (await servers.load(connection, guild_id)).daily_posted
            season = await moderation.in_force(connection, guild_id, action="season")
            streak = await server_streak(connection, guild_id, today)
            reached = leaderboards.with_streaks(guild_id, yesterday.toordinal(), MILESTONES)
            reached = await leaderboards.as_listed(connection, reached, guild_id)
            rows = await leaderboards.entries(connection, reached, limit=await leaderboards.count(connection, reached))
        milestones = [_row(1, row, frozenset()) for row in rows]
        since, month = date.fromordinal(posted) if posted else yesterday, today.replace(day=1)
        ended = [f"{month - timedelta(days=1):%Y-%m}"] if since < month else []
        if season and season.subject > 1 and since <= day_of(season.done_at) < today:
            ended.append(f"s{season.subject - 1}")
        boards = [await self.leaderboard(nobody, "wins", span, 1) for span in ended]
        return News(await self.leaderboard(nobody, "today", "all", 1, yesterday), streak, milestones, boards)

    async def first_attempt(self, user_id: int, day: date) -> int | None:
        """The id of the game that was a person's first attempt at a day's deal."""
        row = await self._database.fetch(daily.attempt, user_id, day.toordinal())
        return row.game_id if row else None


def _daily_result(row: Row | None) -> DailyResult | None:
    if row is None or row.won is None:
        return None
    return DailyResult(date.fromordinal(row.day), row.won, row.held, row.streak, row.lives)


def _row(place: int, row: Row, hidden: frozenset[int]) -> LeaderboardRow:
    figures = row._asdict()
    who = Identity(row.user_id, figures.pop("name"), row.user_id in hidden)
    return LeaderboardRow(place, row.user_id, who, figures)


async def _champions(connection: Connection, guild_id: int, span: str) -> list[Row]:
    """The people with most wins over all games in `span`, and of those the fewest games. Ex-members are included."""
    board = leaderboards.by_wins(guild_id, key(span, None), leaderboards.Days())
    board = await leaderboards.as_listed(connection, board, guild_id, with_departed=True)
    top = await leaderboards.entries(connection, board, limit=PAGE_SIZE)
    return [row for row in top if row.wins and (row.wins, row.games) == (top[0].wins, top[0].games)]


async def _championships(connection: Connection, guild_id: int, user_id: int, today: date, season: int) -> list[str]:
    periods = await standings.periods_of(connection, guild_id, user_id)
    played = sorted(period.removesuffix(" *") for period in periods if "*" in period)
    return [
        span
        for span in played
        if is_span(span) and Span.of(span, today, season, "").past
        if user_id in [row.user_id for row in await _champions(connection, guild_id, span)]
    ]
