"""Released functions that the bot no longer uses. Only `compat.toml` leads here."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Update, select

from db.models import games, outages, standings
from db.shards import Shards, owned
from db.stats import leaderboards
from db.stats.standings import _KEY
from db.storage.engine import Connection, Row
from db.tables import deadlines


async def soonest(connection: Connection, shards: Shards, limit: int) -> Sequence[Row]:
    query = select(games.c.id, games.c.due_at).where(games.c.due_at.is_not(None), owned(shards))
    return (await connection.execute(query.order_by(games.c.due_at).limit(limit))).all()


async def timed_after(connection: Connection, shards: Shards, now: float) -> Sequence[int]:
    """The open games whose clocks were started at a time that has not come yet."""
    return [row.id for row in await deadlines.timed_after(connection, "games", shards, now)]


async def time_lost(connection: Connection, shards: Shards, since: float) -> float:
    found = await connection.execute(select(outages).where(outages.c.shards == str(shards), outages.c.ended > since))
    return float(sum(row.ended - max(row.began, since) for row in found))


async def totals(connection: Connection, guild_id: int, period: str, user_id: int) -> Row | None:
    key = zip(_KEY, (guild_id, period, user_id), strict=True)
    query = select(standings).where(*(standings.c[name] == value for name, value in key))
    return (await connection.execute(query)).first()


async def rows_changed(connection: Connection, statement: Update, values: Mapping[str, Any]) -> int:
    return (await connection.execute(statement, values)).rowcount


def ranking(name: str, guild_id: int, period: str, today: int) -> leaderboards.RankingQuery:
    if name in ("chips", "rating"):
        return leaderboards.by_total("chips" if name == "chips" else "rating_order", guild_id, period, today)
    queries = {"wins": leaderboards.by_wins, "daily": leaderboards.by_daily_streak, "today": leaderboards.by_daily_deal}
    return queries[name](guild_id, period, today)
