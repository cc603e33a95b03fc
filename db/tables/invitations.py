"""Queries on the cooldowns of invitations that have not been accepted."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, select, true, update

from db.models import invitations
from db.storage.engine import Connection, put_row


async def waiting(connection: Connection, sender: int, now: float) -> dict[int, float]:
    """Map each person whom `sender` may not ping yet to the time when the cooldown ends."""
    query = select(invitations).where(invitations.c.user_id == sender, invitations.c.quiet_until > now)
    return {row.invited_id: row.quiet_until for row in await connection.execute(query)}


async def keep_quiet(connection: Connection, sender: int, invited: int, now: float, seconds: float) -> None:
    await connection.execute(delete(invitations).where(invitations.c.quiet_until <= now))
    until = {"quiet_until": now + seconds, "withdrawn": False}
    await put_row(connection, invitations, user_id=sender, invited_id=invited, **until)


async def move_back(connection: Connection, later_than: float, seconds: float) -> None:
    late = update(invitations).where(invitations.c.quiet_until > later_than)
    await connection.execute(late.values(quiet_until=invitations.c.quiet_until - seconds))


async def forget(connection: Connection, senders: Sequence[int], invited: int) -> None:
    pair = (invitations.c.user_id.in_(senders), invitations.c.invited_id == invited)
    await connection.execute(delete(invitations).where(*pair))


async def forget_among(connection: Connection, user_ids: Collection[int]) -> None:
    pairs = (invitations.c.user_id.in_(user_ids), invitations.c.invited_id.in_(user_ids))
    await connection.execute(delete(invitations).where(*pairs))


async def withdraw(connection: Connection, sender: int, invited: Collection[int], ending_by: float) -> None:
    """Mark invitations as taken down, except any whose cooldown outlasts `ending_by`, which were declined."""
    theirs = (invitations.c.user_id == sender, invitations.c.invited_id.in_(invited))
    await connection.execute(
        update(invitations).where(*theirs, invitations.c.quiet_until <= ending_by).values(withdrawn=True)
    )


async def renew(connection: Connection, sender: int, invited: int) -> bool:
    """Put back an invitation that was taken down. Returns whether there was one."""
    pair = (invitations.c.user_id == sender, invitations.c.invited_id == invited, invitations.c.withdrawn == true())
    return (await connection.execute(update(invitations).where(*pair).values(withdrawn=False))).rowcount == 1
