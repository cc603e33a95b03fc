"""Queries on results and running totals."""

from collections.abc import Mapping, Sequence
from typing import Any, Final

from sqlalchemy import (
    ColumnElement,
    Integer,
    Join,
    and_,
    bindparam,
    case,
    cast,
    exists,
    false,
    func,
    or_,
    select,
    text,
    true,
    update,
)

from db.models import dailies, games, results, seats, standings
from db.storage.engine import Connection, Row, insert_if_new

ALL_TIME: Final = "all"
_KEY: Final = ("guild_id", "period", "user_id")
_WON: Final = and_(results.c.place == 1, results.c.drawn == false())
_OWN_SEAT: Final = and_(seats.c.game_id == results.c.game_id, seats.c.user_id == results.c.user_id)
_UPDATE: Final = update(standings).where(*(standings.c[name] == bindparam(f"key_{name}") for name in _KEY))
# As text, which both databases take, since SQLAlchemy would compile an upsert again for every answer.
_RAISE_RUN: Final = text(
    "INSERT INTO standings (guild_id, period, user_id, puzzle_run) VALUES (:guild_id, :period, :user_id, :run)"
    " ON CONFLICT (guild_id, period, user_id) DO UPDATE SET puzzle_run = excluded.puzzle_run"
    " WHERE standings.puzzle_run < excluded.puzzle_run"
)


async def lock(
    connection: Connection, guild_id: int, periods: Sequence[str], user_ids: Sequence[int]
) -> dict[tuple[str, int], dict[str, Any]]:
    """These people's totals by (period, user), made if need be and locked until the transaction ends."""
    # Every transaction locks in the same order, so that two cannot deadlock.
    keys = [(guild_id, period, user) for user in sorted(user_ids) for period in sorted(periods)]
    rows = [dict(zip(_KEY, key, strict=True)) for key in keys]
    await connection.execute(insert_if_new(connection, standings), rows)
    query = select(standings).where(
        standings.c.guild_id == guild_id, standings.c.period.in_(periods), standings.c.user_id.in_(user_ids)
    )
    found = await connection.execute(query.order_by(standings.c.user_id, standings.c.period).with_for_update())
    return {(row.period, row.user_id): row._asdict() for row in found}


async def save(connection: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    renamed = [{f"key_{name}" if name in _KEY else name: value for name, value in row.items()} for row in rows]
    await connection.execute(_UPDATE, renamed)


async def raise_puzzle_run(
    connection: Connection, guild_id: int, periods: Sequence[str], user_id: int, run: int
) -> None:
    rows = [{"guild_id": guild_id, "period": period, "user_id": user_id, "run": run} for period in sorted(periods)]
    await connection.execute(_RAISE_RUN, rows)


async def add_results(connection: Connection, rows: Sequence[Mapping[str, Any]]) -> None:
    await connection.execute(results.insert(), rows)


async def all_totals(connection: Connection, guild_id: int, periods: Sequence[str], user_id: int) -> Sequence[Row]:
    mine = (standings.c.guild_id == guild_id, standings.c.period.in_(periods), standings.c.user_id == user_id)
    return (await connection.execute(select(standings).where(*mine))).all()


def _all_of(guild_id: int, user_id: int) -> ColumnElement[bool]:
    return and_(results.c.user_id == user_id, results.c.guild_id == guild_id)


def _of(guild_id: int, user_id: int, since: float, game: str | None = None) -> ColumnElement[bool]:
    theirs = and_(_all_of(guild_id, user_id), results.c.finished_at >= since, results.c.void == false())
    return and_(theirs, results.c.game == game) if game else theirs


def _how_many(condition: ColumnElement[bool]) -> ColumnElement[int]:
    return func.coalesce(func.sum(cast(condition, Integer)), 0)


async def by_level(
    connection: Connection, guild_id: int, user_id: int, since: float, game: str | None = None
) -> Sequence[Row]:
    """Rows of (level, wins, games). The level is null for games with other people."""
    query = select(results.c.level, _how_many(_WON), func.count())
    return (await connection.execute(query.where(_of(guild_id, user_id, since, game)).group_by(results.c.level))).all()


async def lost_before(connection: Connection, user_id: int, game_id: int) -> bool:
    lost = ((results, results.c.place > 1), (dailies, dailies.c.won == false()))
    earlier = (exists().where(one.c.user_id == user_id, one.c.game_id < game_id, how) for one, how in lost)
    return bool(await connection.scalar(select(or_(*earlier))))


_RIVAL: Final = results.alias()
_AHEAD: Final = results.c.place < _RIVAL.c.place
_BEHIND: Final = results.c.place > _RIVAL.c.place


def _beside(rival_id: int) -> Join:
    """Join each result to the rival's result from the same game."""
    return results.join(_RIVAL, and_(_RIVAL.c.game_id == results.c.game_id, _RIVAL.c.user_id == rival_id))


async def head_to_head(
    connection: Connection, guild_id: int, user_id: int, other_id: int, since: float, game: str | None = None
) -> Row:
    """(ahead, behind, games) over the games that both were in from the start."""
    query = select(_how_many(_AHEAD), _how_many(_BEHIND), func.count()).select_from(_beside(other_id))
    query = query.where(results.c.own_rounds.is_(None), _RIVAL.c.own_rounds.is_(None))
    return (await connection.execute(query.where(_of(guild_id, user_id, since, game)))).one()


async def gains_from(
    connection: Connection, guild_id: int, user_id: int, other_id: int, since: float, game: str
) -> tuple[int, int, int]:
    """(rating, lead, games) against a rival: net rating gained, then lead and games on the `people` leaderboard.

    Games against people who were erased before the rival's first result count too, since the rival may be one of them.
    """
    counted, theirs = results.c.among_people == true(), _of(guild_id, user_id, since, game)
    rating = func.coalesce(func.sum(results.c.rating_change / (results.c.players - 1)), 0)
    lead = _how_many(counted & _AHEAD) - _how_many(counted & _BEHIND)
    named = select(rating, lead, _how_many(counted)).select_from(_beside(other_id)).where(theirs)

    with_erased = exists().where(
        seats.c.game_id == results.c.game_id, seats.c.user_id.is_(None), seats.c.level.is_(None)
    )
    rivals = (_RIVAL.c.user_id == other_id, _RIVAL.c.guild_id == guild_id)
    before_rival = ~exists().where(*rivals, _RIVAL.c.finished_at <= results.c.finished_at)
    lead = _how_many(counted & _WON) - _how_many(counted & (results.c.place == results.c.players))
    erased = select(rating, lead, _how_many(counted)).where(
        theirs, results.c.level.is_(None), with_erased, before_rival
    )
    first, second = (await connection.execute(named)).one(), (await connection.execute(erased)).one()
    return first[0] + second[0], first[1] + second[1], first[2] + second[2]


async def recent(
    connection: Connection, guild_id: int, user_id: int, since: float, limit: int, game: str | None = None
) -> Sequence[Row]:
    """The newest results, each with the coach's `report`."""
    query = select(results, seats.c.report).join(seats, _OWN_SEAT).where(_of(guild_id, user_id, since, game))
    newest = query.order_by(results.c.finished_at.desc(), results.c.game_id.desc())
    return (await connection.execute(newest.limit(limit))).all()


async def history(connection: Connection, guild_id: int, user_id: int) -> Sequence[Row]:
    """All of a person's results in a server, oldest first, each with its rounds played and won."""
    not_their_own = case((seats.c.quit | seats.c.away, seats.c.rounds_won_away), else_=0)
    rounds = func.coalesce(results.c.own_rounds, games.c.round_number).label("round_number")
    won = func.coalesce(results.c.own_rounds_won, seats.c.rounds_won - not_their_own).label("rounds_won")
    query = select(results, rounds, won)
    query = query.select_from(results.join(games).join(seats, _OWN_SEAT)).where(_all_of(guild_id, user_id))
    return (await connection.execute(query.order_by(results.c.finished_at, results.c.game_id))).all()


async def change_results(connection: Connection, game_id: int, **values: Any) -> None:
    await connection.execute(update(results).where(results.c.game_id == game_id).values(**values))


async def move_season(connection: Connection, guild_id: int, user_id: int, season: int) -> None:
    """Move a person's results, and their run of puzzles, from a season to the one before it."""
    theirs = (standings.c.guild_id == guild_id, standings.c.period == f"s{season}", standings.c.user_id == user_id)
    if run := await connection.scalar(select(standings.c.puzzle_run).where(*theirs)):
        if season > 1:
            await raise_puzzle_run(connection, guild_id, [f"s{season - 1}"], user_id, run)
        await connection.execute(update(standings).where(*theirs).values(puzzle_run=0))
    await connection.execute(
        update(results).where(_all_of(guild_id, user_id), results.c.season == season).values(season=season - 1)
    )


async def periods_of(connection: Connection, guild_id: int, user_id: int) -> Sequence[str]:
    query = select(standings.c.period).where(standings.c.user_id == user_id, standings.c.guild_id + 0 == guild_id)
    return (await connection.scalars(query)).all()  # the + 0 makes SQLite use the index on user_id


async def members(connection: Connection, guild_id: int, period: str, counter: str) -> set[int]:
    """The people whose `counter` is above 0 in a period."""
    here = (standings.c.guild_id == guild_id, standings.c.period == period, standings.c[counter] > 0)
    return set(await connection.scalars(select(standings.c.user_id).where(*here)))


async def usage(connection: Connection, guild_id: int, period: str) -> Row:
    """(people, results) in a period."""
    query = select(func.count(), func.coalesce(func.sum(standings.c.games), 0))
    here = (standings.c.guild_id == guild_id, standings.c.period == period, standings.c.games > 0)
    return (await connection.execute(query.where(*here))).one()


async def first_period(connection: Connection, guild_id: int) -> str | None:
    """A server's lowest `period`. Months sort first, so it begins with the server's first month, if there is one."""
    query = select(standings.c.period).where(standings.c.guild_id == guild_id)
    return (await connection.execute(query.order_by(standings.c.period).limit(1))).scalar_one_or_none()
