"""Queries on the log of what moderators have done."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, false, func, select, update

from db.community import marks
from db.models import moderations, players, results
from db.storage.engine import Connection, Row
from db.storage.ids import insert_with_new_id

_IN_FORCE = moderations.c.undone == false()


async def log(connection: Connection, **values: Any) -> None:
    await insert_with_new_id(connection, moderations, values)


def _actions(guild_id: int) -> Select[Any]:
    """A server's actions, newest first, each with the names of who did it, whom it was about, and who undid it."""

    def name(column: str) -> Any:
        person = (players.c.user_id == moderations.c[column], players.c.guild_id == guild_id)
        return select(players.c.name).where(*person).scalar_subquery().label(f"{column}_name")

    query: Select[Any] = select(moderations, *map(name, ("moderator_id", "user_id", "undone_by")))
    return query.where(moderations.c.guild_id == guild_id).order_by(moderations.c.id.desc())


async def history(connection: Connection, guild_id: int, limit: int) -> Sequence[Row]:
    return (await connection.execute(_actions(guild_id).limit(limit))).all()


async def undoable(connection: Connection, guild_id: int, limit: int) -> Sequence[Row]:
    """The action that began the present season, then the newest voids, hides and bars that are still in force."""
    standing, action = _actions(guild_id).where(_IN_FORCE), moderations.c.action
    season = (await connection.execute(standing.where(action == "season").limit(1))).all()
    others = standing.where(action.in_(("void", *marks.SANCTIONS))).limit(limit - len(season))
    return [*season, *await connection.execute(others)]


async def voids_of(connection: Connection, guild_id: int, user_id: int, limit: int) -> Sequence[Row]:
    theirs = select(results.c.game_id).where(results.c.user_id == user_id, results.c.guild_id == guild_id)
    wanted = (_IN_FORCE, moderations.c.action == "void", moderations.c.subject.in_(theirs))
    return (await connection.execute(_actions(guild_id).where(*wanted).limit(limit))).all()


async def in_force(connection: Connection, guild_id: int, **which: Any) -> Row | None:
    """The newest action with these values that has not been undone."""
    query = select(moderations).where(_IN_FORCE).filter_by(guild_id=guild_id, **which)
    return (await connection.execute(query.order_by(moderations.c.id.desc()).limit(1))).first()


async def season_at(connection: Connection, guild_id: int, moment: float) -> int:
    """The season that a moment falls in, leaving out seasons that were undone. 0 is before the first."""
    begun = (moderations.c.action == "season", _IN_FORCE, moderations.c.done_at <= moment)
    query = select(func.max(moderations.c.subject)).where(moderations.c.guild_id == guild_id, *begun)
    return await connection.scalar(query) or 0


async def change(connection: Connection, action_id: int, **values: Any) -> None:
    await connection.execute(update(moderations).where(moderations.c.id == action_id).values(**values))


async def erase(connection: Connection, user_id: int) -> None:
    """Take a person out of the log, except from a bar or a hiding that is in force, which must be there to undo."""
    for column in "moderator_id", "undone_by":
        await connection.execute(update(moderations).where(moderations.c[column] == user_id).values({column: None}))
    kept = moderations.c.action.in_(marks.SANCTIONS) & _IN_FORCE
    await connection.execute(update(moderations).where(moderations.c.user_id == user_id, ~kept).values(user_id=None))
