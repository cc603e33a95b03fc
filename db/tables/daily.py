"""Queries on first attempts at the daily deal."""

from sqlalchemy import select, update

from db.models import dailies, standings
from db.storage.engine import Connection, Row


async def attempt(connection: Connection, user_id: int, day: int) -> Row | None:
    query = select(dailies).where(dailies.c.user_id == user_id, dailies.c.day == day)
    return (await connection.execute(query)).first()


async def begin(connection: Connection, user_id: int, day: int, guild_id: int, game_id: int, streak: int) -> None:
    values = {"user_id": user_id, "day": day, "guild_id": guild_id, "game_id": game_id, "streak": streak}
    await connection.execute(dailies.insert(), values)


async def finish(connection: Connection, game_id: int, won: bool, held: int | None) -> None:
    await connection.execute(update(dailies).where(dailies.c.game_id == game_id).values(won=won, held=held or 0))


async def spread_streak(connection: Connection, user_id: int, period: str, day: int, streak: int) -> None:
    """Show a streak in every server where the person has played a daily deal."""
    mine = (standings.c.user_id == user_id, standings.c.period == period, standings.c.days_played > 0)
    await connection.execute(update(standings).where(*mine).values(daily_day=day, daily_streak=streak))
