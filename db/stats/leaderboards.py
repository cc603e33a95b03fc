"""Queries that count, order and page the people on a leaderboard."""

from collections.abc import Collection, Sequence
from typing import Any, Final, NamedTuple

from sqlalchemy import ColumnElement, Select, Table, and_, case, func, select

from db.community import marks
from db.models import dailies, players, standings
from db.storage.engine import Connection, Row

#: A daily streak forgives one missed day in any this many.
FORGIVES_ONE_IN: Final = 7


class Days(NamedTuple):
    """A day, and the two before it on which people could play, as ordinals."""

    day: int = 0
    yesterday: int = 0
    day_before: int = 0

    def keep_streak(self, played: Any, forgiven: Any) -> Any:
        """Whether a streak is alive, given its last day played and its last forgiven, as numbers or as columns."""
        forgivable = (played >= self.day_before) & (forgiven <= self.yesterday - FORGIVES_ONE_IN)
        return (played >= self.yesterday) | forgivable


class RankingQuery(NamedTuple):
    """Who is on a leaderboard, the figure that places them, and what orders those who tie."""

    table: Table
    members: ColumnElement[bool]
    figure: ColumnElement[Any]
    then: tuple[ColumnElement[Any], ...] = ()
    #: People to leave out, because they are hidden or have left the server.
    unlisted: Select[int] | None = None
    #: The figures of the unlisted people. Subtracting these few from a count is quicker than testing every row.
    unlisted_figures: Sequence[int] = ()


def _totals_in(guild_id: int, period: str) -> ColumnElement[bool]:
    return and_(standings.c.guild_id == guild_id, standings.c.period == period)


def by_total(column: str, guild_id: int, period: str, _days: Days) -> RankingQuery:
    """Everyone who has a figure in this column of `standings`, the highest first. A counter of 0 is no figure."""
    figure = standings.c[column]
    has_figure = figure.is_not(None) if figure.nullable else figure > 0
    return RankingQuery(standings, _totals_in(guild_id, period) & has_figure, figure)


def by_wins(guild_id: int, period: str, _days: Days) -> RankingQuery:
    """Of people with equal wins, whoever needed fewer games is listed first."""
    played = _totals_in(guild_id, period) & (standings.c.games > 0)
    return RankingQuery(standings, played, standings.c.wins, (standings.c.games,))


def by_daily_streak(guild_id: int, period: str, days: Days) -> RankingQuery:
    alive = days.keep_streak(standings.c.daily_day, standings.c.daily_forgiven)
    return RankingQuery(standings, _totals_in(guild_id, period) & alive, standings.c.daily_streak)


def by_daily_deal(guild_id: int, _period: str, days: Days) -> RankingQuery:
    """Those who won the day's deal by their lives left, then the rest by how many of their moves kept the win."""
    done = and_(dailies.c.guild_id == guild_id, dailies.c.day == days.day, dailies.c.won.is_not(None))
    return RankingQuery(dailies, done, case((dailies.c.won, 1000 + dailies.c.lives), else_=dailies.c.held))


def with_streaks(guild_id: int, day: int, lengths: Collection[int]) -> RankingQuery:
    """Those whose streak reached one of these lengths on a day."""
    reached = and_(dailies.c.guild_id == guild_id, dailies.c.day == day, dailies.c.streak.in_(lengths))
    return RankingQuery(dailies, reached, dailies.c.streak)


async def count(connection: Connection, board: RankingQuery, above: int | None = None) -> int:
    """How many people are on the board, or how many of them have a figure over `above`."""
    query = select(func.count()).select_from(board.table).where(board.members)
    query = query if above is None else query.where(board.figure > above)
    few = sum(above is None or figure > above for figure in board.unlisted_figures)
    return (await connection.scalar(query) or 0) - few


async def as_listed(
    connection: Connection, board: RankingQuery, guild_id: int, *, with_departed: bool = False
) -> RankingQuery:
    unlisted = marks.marked(guild_id, [marks.HIDDEN] if with_departed else [marks.HIDDEN, marks.LEFT])
    people = unlisted.distinct().subquery()
    # One subquery per unlisted person, so that each is looked up by key and the leaderboard is not scanned.
    figure = select(board.figure).where(board.members, board.table.c.user_id == people.c.user_id).scalar_subquery()
    figures = [one for one in await connection.scalars(select(figure).select_from(people)) if one is not None]
    return board._replace(unlisted=unlisted, unlisted_figures=figures) if figures else board


async def entries(
    connection: Connection,
    board: RankingQuery,
    *,
    offset: int = 0,
    limit: int = 1,
    user_id: int | None = None,
    size: int = 0,
) -> Sequence[Row]:
    """A page of the leaderboard, or one person's row. Each row has a `figure` and a `name`.

    Given the leaderboard's `size`, a page in its lower half is read from the bottom, which skips fewer rows.
    """
    table = board.table
    # A subquery, not a join: names are looked up only for the rows that are returned.
    name = select(players.c.name).where(players.c.user_id == table.c.user_id, players.c.guild_id == table.c.guild_id)
    query = select(table, board.figure.label("figure"), name.scalar_subquery().label("name")).where(board.members)
    if board.unlisted is not None:
        query = query.where(table.c.user_id.not_in(board.unlisted))
    if user_id is None and 0 < size < 2 * offset:
        upward = query.order_by(board.figure, *(column.desc() for column in (*board.then, table.c.user_id)))
        below = max(size - offset - limit, 0)
        return (await connection.execute(upward.offset(below).limit(size - offset - below))).all()[::-1]
    if user_id is None:
        query = query.order_by(board.figure.desc(), *board.then, table.c.user_id).offset(offset).limit(limit)
    else:
        query = query.where(table.c.user_id == user_id)
    return (await connection.execute(query)).all()
