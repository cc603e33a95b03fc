"""Queries on heartbeats, and the outages that gaps in them reveal."""

from collections.abc import Mapping

from sqlalchemy import ColumnElement, delete, exists, func, or_, select, update

from db.models import heartbeats, outages, server_outages
from db.shards import Shards, owned
from db.storage.engine import Connection, insert_if_new, put_row


async def beat(connection: Connection, shards: Shards, now: float) -> None:
    await put_row(connection, heartbeats, shards=str(shards), shard_count=shards.total, seen_at=now)


def _ours(shards: Shards) -> ColumnElement[bool]:
    # After a change of shard count, these servers' last heartbeat is stored under another `shards` key.
    return or_(heartbeats.c.shards == str(shards), heartbeats.c.shard_count != shards.total)


async def last_beat(connection: Connection, shards: Shards) -> float | None:
    last: float | None = await connection.scalar(select(func.max(heartbeats.c.seen_at)).where(_ours(shards)))
    return last


async def take_back_jump(connection: Connection, shards: Shards, seconds: float) -> float | None:
    """Take `seconds` off the latest outage long enough to have been that jump of the clock. Returns when it began."""
    ours = outages.c.shards == str(shards)
    long_enough = select(func.max(outages.c.began)).where(ours, outages.c.ended - outages.c.began >= seconds)
    began: float | None = await connection.scalar(long_enough)
    await connection.execute(
        update(outages).where(ours, outages.c.began == began).values(ended=outages.c.ended - seconds)
    )
    return began


async def forget_after(connection: Connection, shards: Shards, now: float) -> None:
    """Cut outages and heartbeats back to `now`, dropping whatever a fast clock recorded after it."""
    for table, ours in (
        (outages, outages.c.shards == str(shards)),
        (server_outages, owned(shards, server_outages.c.guild_id)),
    ):
        await connection.execute(delete(table).where(ours, table.c.began >= now))
        await connection.execute(update(table).where(ours, table.c.ended > now).values(ended=now))
    await connection.execute(update(heartbeats).where(_ours(shards), heartbeats.c.seen_at > now).values(seen_at=now))


async def record_server_outages(connection: Connection, ends: Mapping[tuple[int, float], float]) -> None:
    """`ends` maps (server id, start time) to an end time. Recording an outage again updates its end."""
    for (guild_id, began), ended in ends.items():
        await put_row(connection, server_outages, guild_id=guild_id, began=began, ended=ended)


async def outages_since(
    connection: Connection, shards: Shards, guild_id: int, since: float
) -> list[tuple[float, float]]:
    """The outages of these shards and of one server. They may overlap."""
    ours, theirs = (select(one.c.began, one.c.ended).where(one.c.ended > since) for one in (outages, server_outages))
    both = ours.filter_by(shards=str(shards)).union_all(theirs.filter_by(guild_id=guild_id))
    return [(row.began, row.ended) for row in await connection.execute(both)]


async def outage_spanning(connection: Connection, guild_id: int, start: float, end: float) -> float | None:
    """The start time of an outage, of the bot or this server, that covers all of `start` to `end`, or None."""
    ours, theirs = (
        select(table.c.began).where(table.c.began <= start, table.c.ended >= end) for table in (outages, server_outages)
    )
    found = await connection.scalars(ours.union_all(theirs.where(server_outages.c.guild_id == guild_id)))
    return min(found, default=None)


async def ran_before(connection: Connection, shards: Shards, moment: float) -> bool:
    """Whether these shards are known to have been serving before a moment."""
    return bool(
        await connection.scalar(select(exists().where(outages.c.shards == str(shards), outages.c.began < moment)))
    )


async def record_outage(connection: Connection, shards: Shards, now: float, keep: float) -> None:
    """Record the time since the last heartbeat as an outage. Keeps the last `keep` seconds' outages."""
    last = await last_beat(connection, shards)
    if last is not None and last < now:
        # Extend an outage that ended at the last heartbeat, so that lasting trouble does not add a row each time.
        latest = update(outages).where(outages.c.shards == str(shards), outages.c.ended == last)
        if not (await connection.execute(latest.values(ended=now))).rowcount:
            values = {"shards": str(shards), "began": last, "ended": now}
            await connection.execute(insert_if_new(connection, outages), values)
    await beat(connection, shards, now)
    # Age is counted from the last heartbeat, so that a clock which has jumped ahead deletes nothing.
    for table in outages, server_outages:
        await connection.execute(delete(table).where(table.c.ended < min(last or now, now) - keep))
