"""Queries on heartbeats, and the outages that gaps in them reveal."""

from sqlalchemy import delete, func, or_, select

from db.engine import Connection, insert_if_new, upsert
from db.games import Shards
from db.models import heartbeats, outages


async def beat(connection: Connection, shards: Shards, now: float) -> None:
    statement = upsert(connection, heartbeats).on_conflict_do_update(index_elements=["shards"], set_={"seen_at": now})
    await connection.execute(statement, {"shards": str(shards), "shard_count": shards.total, "seen_at": now})


async def record_outage(connection: Connection, shards: Shards, now: float, keep: float) -> list[tuple[float, float]]:
    """Count the time since the last heartbeat as an outage. Returns those of the last `keep` seconds."""
    # After a change of shard count, these servers were last served under another name.
    ours = or_(heartbeats.c.shards == str(shards), heartbeats.c.shard_count != shards.total)
    last = await connection.scalar(select(func.max(heartbeats.c.seen_at)).where(ours))
    if last is not None and last < now:
        values = {"shards": str(shards), "began": last, "ended": now}
        await connection.execute(insert_if_new(connection, outages), values)
    await beat(connection, shards, now)
    await connection.execute(delete(outages).where(outages.c.ended < now - keep))
    rows = await connection.execute(select(outages).where(outages.c.shards == str(shards)))
    return [(row.began, row.ended) for row in rows]
