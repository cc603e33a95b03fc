"""Queries that pause a game which cannot be read, and resume it once it can."""

from sqlalchemy import exists, false, select, true, update

from db.models import dailies, games, moderations, results, seats, tournaments
from db.storage.engine import Connection
from db.tables.games import Values, change, close_seats


async def pause(connection: Connection, game_id: int) -> None:
    """Stop a game's clock. It is also marked stale, so that the bot tries to read it at each start."""
    still_open = (games.c.id == game_id, games.c.ending.is_(None))
    await connection.execute(update(games).where(*still_open).values(paused=True, stale=True))


async def free_slot(connection: Connection, game_id: int) -> None:
    """Let another game be opened in place of one that is paused."""
    await connection.execute(update(games).where(games.c.id == game_id, games.c.paused == true()).values(slot=None))


async def stop(connection: Connection, game_id: int) -> None:
    """End a paused game with no result. Its record is left as it is."""
    ended = {"ending": "stopped", "paused": False, "stale": False, "slot": None, "due_at": None}
    if (await connection.execute(update(games).filter_by(id=game_id, paused=True).values(ended))).rowcount:
        await close_seats(connection, game_id)


async def resume(connection: Connection, game_id: int, version: int, values: Values, now: float) -> bool:
    """Returns False if another process got there first. A duplicate tournament's time for the game starts again."""
    if not await change(game_id, version, {**values, "paused": False, "version": version + 1}).run(connection):
        return False
    if values["ending"] is None:
        await connection.execute(update(seats).where(seats.c.game_id == game_id).values(open=True))
        own = tournaments.c.id == select(games.c.tournament_id).where(games.c.id == game_id).scalar_subquery()
        afresh = {"due_at": tournaments.c.window + now, "clock_from": now, "version": tournaments.c.version + 1}
        timed = update(tournaments).where(own, tournaments.c.due_at.is_not(None))
        await connection.execute(timed.values(**afresh, stale=True))
    return True


async def signs_of_an_ending(connection: Connection, game_id: int, guild_id: int) -> tuple[bool, bool]:
    """Whether a game has a result, and whether it was stopped by a moderator or as a daily deal."""
    ended = (moderations.c.guild_id == guild_id, moderations.c.action == "end", moderations.c.subject == game_id)
    stopped = exists().where(*ended) | exists().where(dailies.c.game_id == game_id, dailies.c.won == false())
    scored, was_stopped = (
        await connection.execute(select(exists().where(results.c.game_id == game_id), stopped))
    ).one()
    return bool(scored), bool(was_stopped)
