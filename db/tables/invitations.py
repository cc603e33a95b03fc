"""Queries on the cooldowns of invitations that have not been accepted."""

from collections.abc import Sequence

from sqlalchemy import delete, select, update

from db.models import invitations
from db.storage.engine import Connection, upsert


async def waiting(connection: Connection, sender: int, now: float) -> dict[int, float]:
    """Map each person whom `sender` may not ping yet to the time when the cooldown ends."""
    query = select(invitations).where(invitations.c.user_id == sender, invitations.c.quiet_until > now)
    return {row.invited_id: row.quiet_until for row in await connection.execute(query)}


async def keep_quiet(connection: Connection, sender: int, invited: int, now: float, seconds: float) -> None:
    await connection.execute(delete(invitations).where(invitations.c.quiet_until <= now))
    until = {"quiet_until": now + seconds}
    statement = upsert(connection, invitations).on_conflict_do_update(
        index_elements=["user_id", "invited_id"], set_=until
    )
    await connection.execute(statement, {"user_id": sender, "invited_id": invited, **until})


async def move_back(connection: Connection, later_than: float, seconds: float) -> None:
    late = update(invitations).where(invitations.c.quiet_until > later_than)
    await connection.execute(late.values(quiet_until=invitations.c.quiet_until - seconds))


async def forget(connection: Connection, senders: Sequence[int], invited: int) -> None:
    pair = (invitations.c.user_id.in_(senders), invitations.c.invited_id == invited)
    await connection.execute(delete(invitations).where(*pair))
