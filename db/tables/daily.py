"""Queries on first attempts at the daily deal."""

from collections.abc import Sequence

from sqlalchemy import func, select, update

from db.models import dailies, standings
from db.storage.engine import Connection, Row


async def attempt(connection: Connection, user_id: int, day: int) -> Row | None:
    return (await connection.execute(select(dailies).filter_by(user_id=user_id, day=day))).first()


async def last_attempt(connection: Connection, user_id: int, before: int) -> Row | None:
    query = select(dailies).where(dailies.c.user_id == user_id, dailies.c.day < before)
    return (await connection.execute(query.order_by(dailies.c.day.desc()).limit(1))).first()


async def attempts_between(connection: Connection, user_id: int, first: int, last: int) -> int:
    query = select(func.count()).where(dailies.c.user_id == user_id, dailies.c.day.between(first, last))
    return await connection.scalar(query) or 0


async def begin(connection: Connection, **row: int) -> None:
    await connection.execute(dailies.insert(), row)


async def finish(connection: Connection, game_id: int, won: bool, held: int, lives: int) -> None:
    await connection.execute(update(dailies).filter_by(game_id=game_id).values(won=won, held=held, lives=lives))


async def first_attempts(connection: Connection, day: int) -> Sequence[int]:
    """The games of the first few people to try a day's deal."""
    query = select(dailies.c.game_id).filter_by(day=day).order_by(dailies.c.game_id)
    return (await connection.scalars(query.limit(5))).all()


async def days_played_in(connection: Connection, guild_id: int, last: int) -> Sequence[int]:
    """The days up to `last` on which anyone tried the deal in a server, the latest first."""
    query = select(dailies.c.day).where(dailies.c.guild_id == guild_id, dailies.c.day <= last).distinct()
    return (await connection.scalars(query.order_by(dailies.c.day.desc()))).all()


async def spread_streak(
    connection: Connection, user_id: int, period: str, day: int, streak: int, forgiven: int
) -> None:
    """Show a streak in every server where the person has played a daily deal."""
    mine = (standings.c.user_id == user_id, standings.c.period == period, standings.c.days_played > 0)
    await connection.execute(
        update(standings).where(*mine).values(daily_day=day, daily_streak=streak, daily_forgiven=forgiven)
    )
