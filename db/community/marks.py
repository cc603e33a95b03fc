"""Queries on marks: a person is hidden from a server's leaderboards, is barred from its games, or has left it."""

from collections.abc import Collection
from typing import Final

from sqlalchemy import Select, delete, select

from db.models import marks
from db.storage.engine import Connection, insert_if_new

HIDDEN: Final = "hide"
BARRED: Final = "bar"
#: No longer a member of the server.
LEFT: Final = "left"
#: Won the last tournament in a server that had a champion's role.
CHAMPION: Final = "champion"
#: The marks that a moderator puts on a person. Only a moderator lifts them, so they outlast an erasure.
SANCTIONS: Final = (HIDDEN, BARRED)


async def has(connection: Connection, guild_id: int, user_id: int, mark: str) -> bool:
    return await connection.scalar(marked(guild_id, [mark]).where(marks.c.user_id == user_id)) is not None


async def put(connection: Connection, guild_id: int, user_id: int, mark: str, on: bool) -> None:
    row = {"guild_id": guild_id, "user_id": user_id, "mark": mark}
    await connection.execute(insert_if_new(connection, marks).values(row) if on else delete(marks).filter_by(**row))


async def put_only_on(connection: Connection, guild_id: int, user_ids: Collection[int], mark: str) -> None:
    await connection.execute(delete(marks).where(marks.c.guild_id == guild_id, marks.c.mark == mark))
    for user_id in user_ids:
        await put(connection, guild_id, user_id, mark, True)


def marked(guild_id: int, wanted: Collection[str]) -> Select[int]:
    return select(marks.c.user_id).where(marks.c.guild_id == guild_id, marks.c.mark.in_(wanted))


async def people_with(connection: Connection, guild_id: int, mark: str) -> frozenset[int]:
    return frozenset(await connection.scalars(marked(guild_id, [mark])))


async def erase(connection: Connection, user_id: int) -> None:
    await connection.execute(delete(marks).where(marks.c.user_id == user_id, marks.c.mark.not_in(SANCTIONS)))
