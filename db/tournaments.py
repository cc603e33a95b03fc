"""Queries on tournaments, their entrants and their bouts. A leg is stored as `stage`."""

from collections.abc import Collection, Sequence
from typing import Any, Final

from sqlalchemy import ColumnElement, and_, bindparam, delete, exists, false, select, true, update

from db.models import bouts, entries, games, players, schedules, seats, tournaments
from db.shards import Shards, owned
from db.storage.engine import Connection, Row
from db.storage.ids import insert_with_new_id
from db.tables.games import Values, spoken

#: The columns of a tournament's details, in the order in which they are read and written.
_DETAILS: Final = {
    "entries": entries.c["number", "user_id", "active", "removed", "suits", "place", "barred", "wants_end", "trace"],
    "bouts": bouts.c["stage", "entry", "table_number", "seat", "done", "score", "summons_id"],
}


async def load(connection: Connection, tournament_id: int, *, lock: bool) -> Row | None:
    going_on = (schedules.c.id == tournaments.c.schedule_id, schedules.c.paused == false())
    repeat = select(schedules.c.repeat).where(*going_on).scalar_subquery()
    query = select(tournaments, spoken(tournaments), repeat.label("repeat")).where(tournaments.c.id == tournament_id)
    return (await connection.execute(query.with_for_update() if lock else query)).first()


async def details(connection: Connection, tournament: Row) -> tuple[Sequence[Row], Sequence[Row]]:
    """A tournament's entrants, each with their name, and its bouts."""
    own_name = and_(players.c.user_id == entries.c.user_id, players.c.guild_id == tournament.guild_id)
    entered, fought = (
        select(*_DETAILS[table.name]).where(table.c.tournament_id == tournament.id).order_by(*table.primary_key)
        for table in (entries, bouts)
    )
    named = entered.add_columns(players.c.name).outerjoin(players, own_name)
    return (await connection.execute(named)).all(), (await connection.execute(fought)).all()


async def insert(connection: Connection, values: Values) -> int:
    return await insert_with_new_id(connection, tournaments, values)


async def change(connection: Connection, /, tournament_id: int, **values: Any) -> None:
    await connection.execute(update(tournaments).where(tournaments.c.id == tournament_id).values(**values))


async def replace_rows(
    connection: Connection, name: str, tournament_id: int, gone: Collection[Any], added: Collection[Any]
) -> None:
    """Delete the `gone` rows and insert the `added` ones, in the table `name`: `entries` or `bouts`."""
    table, names = {"entries": entries, "bouts": bouts}[name], _DETAILS[name].keys()
    old, new = ([dict(zip(names, row, strict=True), tournament_id=tournament_id) for row in r] for r in (gone, added))
    if old:
        keyed = delete(table).where(*(key == bindparam(f"key_{key.name}") for key in table.primary_key))
        await connection.execute(
            keyed, [{f"key_{key.name}": row[key.name] for key in table.primary_key} for row in old]
        )
    if new:
        await connection.execute(table.insert(), new)


async def mark_shown(connection: Connection, tournament_id: int, version: int) -> None:
    shown = (tournaments.c.id == tournament_id, tournaments.c.version == version)
    await connection.execute(update(tournaments).where(*shown).values(stale=False))


async def note_summons(
    connection: Connection, tournament_id: int, leg: int, table_number: int, summons_id: int
) -> None:
    table = update(bouts).filter_by(tournament_id=tournament_id, stage=leg, table_number=table_number)
    await connection.execute(table.values(summons_id=summons_id))


async def unattended(connection: Connection, shards: Shards, since: float) -> Sequence[int]:
    """Those that are live, and those that ended after `since` and have a message still to show."""
    unannounced = (tournaments.c.state == "finished") & (tournaments.c.announced == false())
    owing = (unannounced | (tournaments.c.stale == true())) & (tournaments.c.finished_at > since)
    query = select(tournaments.c.id).where(tournaments.c.slot.is_not(None) | owing)
    return (await connection.scalars(query.where(owned(shards, tournaments.c.guild_id)))).all()


async def still_in(connection: Connection, tournament_id: int) -> Sequence[int]:
    """The active entrants of a running tournament, whose row this locks."""
    running = select(tournaments.c.id).where(tournaments.c.id == tournament_id, tournaments.c.state == "running")
    if await connection.scalar(running.with_for_update()) is None:
        return []
    return (
        await connection.scalars(select(entries.c.user_id).filter_by(tournament_id=tournament_id, active=True))
    ).all()


async def live_in(connection: Connection, place: str, place_id: int) -> Sequence[int]:
    """The tournaments that are not over, whose `channel_id`, `guild_id` or `schedule_id` is `place_id`."""
    query = select(tournaments.c.id).where(tournaments.c.slot.is_not(None), tournaments.c[place] == place_id)
    return (await connection.scalars(query.order_by(tournaments.c.id))).all()


async def entered_by(connection: Connection, guild_id: int, user_id: int, since: float) -> Sequence[int]:
    """A person's tournaments in a server that are not over, or that ended no earlier than `since`."""
    query = (
        select(tournaments.c.id).join(entries).where(entries.c.user_id == user_id, tournaments.c.guild_id == guild_id)
    )
    recent = tournaments.c.slot.is_not(None) | (tournaments.c.finished_at >= since)
    return (await connection.scalars(query.where(recent).order_by(tournaments.c.id))).all()


async def of_game(connection: Connection, game_id: int) -> int | None:
    return (await connection.execute(select(games.c.tournament_id).where(games.c.id == game_id))).scalar()


async def games_of(connection: Connection, tournament_id: int, leg: int | None = None) -> Sequence[Row]:
    query = select(*games.c["id", "stage", "table_number", "ending"]).where(games.c.tournament_id == tournament_id)
    return (await connection.execute(query if leg is None else query.where(games.c.stage == leg))).all()


async def away_in(connection: Connection, tournament_id: int, leg: int) -> Sequence[int]:
    """The people who were away, but had not quit, when their games of this leg ended."""
    of_leg = select(seats.c.user_id).join(games).filter_by(tournament_id=tournament_id, stage=leg)
    away = (seats.c.away == true(), seats.c.quit == false(), seats.c.user_id.is_not(None))
    return (await connection.scalars(of_leg.where(*away))).all()


def sealed() -> ColumnElement[bool]:
    """A SQL condition: the game's deal may still be played by others in its duplicate tournament."""
    running = (tournaments.c.id == games.c.tournament_id, tournaments.c.state == "running")
    return exists().where(*running, games.c.suits.is_not(None), games.c.stage > tournaments.c.stage)


async def is_sealed(connection: Connection, game_id: int) -> bool:
    return await connection.scalar(select(games.c.id).where(games.c.id == game_id, sealed())) is not None


async def titles(connection: Connection, guild_id: int, user_id: int) -> Sequence[float]:
    """The end times of the tournaments that a person has won in a server."""
    won = select(tournaments.c.finished_at).join(entries).where(entries.c.user_id == user_id, entries.c.place == 1)
    return (await connection.scalars(won.where(tournaments.c.guild_id == guild_id).order_by(tournaments.c.id))).all()


async def redraw(connection: Connection, tournament_id: int) -> None:
    await change(connection, tournament_id, version=tournaments.c.version + 1, stale=True)


def trace_of(user_id: int) -> int:
    """What stays of an erased entrant's id while their tournament runs. One Discord user in 65,521 has the same."""
    return user_id % 65_521


async def erase(connection: Connection, user_id: int) -> None:
    """Remove a person from tournaments. They stay as a nameless entrant, since others were scored against them."""
    theirs = tournaments.c.id.in_(select(entries.c.tournament_id).where(entries.c.user_id == user_id))
    shown = update(tournaments).where(theirs | (tournaments.c.organiser_id == user_id), tournaments.c.slot.is_not(None))
    await connection.execute(shown.values(version=tournaments.c.version + 1, stale=True))
    own = update(entries).where(entries.c.user_id == user_id)
    for state, trace in ("open", None), ("running", trace_of(user_id)):
        live = select(tournaments.c.id).where(tournaments.c.slot.is_not(None), tournaments.c.state == state)
        await connection.execute(own.where(entries.c.tournament_id.in_(live)).values(active=False, trace=trace))
    await connection.execute(own.values(user_id=None))
    heir = select(entries.c.user_id).where(entries.c.tournament_id == tournaments.c.id, entries.c.active == true())
    heir = heir.where(tournaments.c.schedule_id.is_(None))  # a series stays with the moderators
    await connection.execute(update(schedules).where(schedules.c.organiser_id == user_id).values(organiser_id=None))
    heir_id = heir.order_by(entries.c.number).limit(1).scalar_subquery()
    await connection.execute(
        update(tournaments).where(tournaments.c.organiser_id == user_id).values(organiser_id=heir_id)
    )
