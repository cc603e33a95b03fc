"""Queries on who should have the champion's role, and who has been given it."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Select, delete, except_, select

from db.community.marks import CHAMPION, HIDDEN
from db.models import marks, role_holders, servers
from db.shards import Shards, owned
from db.storage.engine import Connection, Row, put_row

_HOLDERS = select(*role_holders.c["guild_id", "role_id", "user_id"])


def _wanted() -> Select[int, int, int]:
    """A hidden champion gets no role, since it would name them."""
    hiding = marks.alias()
    theirs = (hiding.c.guild_id == marks.c.guild_id, hiding.c.user_id == marks.c.user_id, hiding.c.mark == HIDDEN)
    query = select(marks.c.guild_id, servers.c.champion_role_id.label("role_id"), marks.c.user_id)
    champions = query.join(servers, servers.c.guild_id == marks.c.guild_id).where(marks.c.mark == CHAMPION)
    return champions.where(servers.c.champion_role_id.is_not(None), ~select(hiding).where(*theirs).exists())


async def differences(
    connection: Connection, shards: Shards, guild_id: int | None
) -> tuple[Sequence[Row], Sequence[Row]]:
    """The roles to give and those to take away, in one server or in all."""

    def among(column: ColumnElement[int]) -> ColumnElement[bool]:
        return owned(shards, column) if guild_id is None else column == guild_id

    wanted, given = _wanted().where(among(marks.c.guild_id)), _HOLDERS.where(among(role_holders.c.guild_id))
    to_give: Sequence[Row] = (await connection.execute(except_(wanted, given.where(role_holders.c.confirmed)))).all()
    return to_give, (await connection.execute(except_(given, wanted))).all()


async def put(connection: Connection, guild_id: int, role_id: int, user_id: int, confirmed: bool) -> None:
    await put_row(connection, role_holders, guild_id=guild_id, role_id=role_id, user_id=user_id, confirmed=confirmed)


async def remove(connection: Connection, guild_id: int, role_id: int, user_id: int) -> None:
    await connection.execute(delete(role_holders).filter_by(guild_id=guild_id, role_id=role_id, user_id=user_id))


async def unconfirm(connection: Connection, guild_id: int) -> None:
    await connection.execute(role_holders.update().filter_by(guild_id=guild_id).values(confirmed=False))
