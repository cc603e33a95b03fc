"""Queries on names, server defaults, and all that is stored about one person."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Select, delete, exists, func, select, update

from db import marks as marking
from db import tournaments as competing
from db.engine import Connection, insert_if_new, upsert
from db.models import (
    bouts,
    dailies,
    entries,
    games,
    guests,
    invitations,
    marks,
    moderations,
    players,
    preferences,
    results,
    rounds,
    seats,
    servers,
    standings,
    tournaments,
)

_PERSONAL = (players, preferences, standings, results, dailies, guests, marks)


async def lock(connection: Connection, user_id: int) -> None:
    """Keep what is written about a person apart from their erasure, until the transaction ends.

    So that no two transactions wait for each other, only a server's row may be locked first. SQLite has one writer.
    """
    if connection.dialect.name != "sqlite":
        await connection.execute(select(func.pg_advisory_xact_lock(user_id)))


async def lock_all(connection: Connection, user_ids: Iterable[int]) -> None:
    for user_id in sorted(set(user_ids)):
        await lock(connection, user_id)


async def is_known(connection: Connection, user_id: int) -> bool:
    """Whether a person has played or is invited anywhere, which someone who has been erased has not."""
    played, invited = (exists().where(table.c.user_id == user_id) for table in (players, guests))
    return bool(await connection.scalar(select(played | invited)))


async def name_of(connection: Connection, guild_id: int, user_id: int) -> str | None:
    query = select(players.c.name).where(players.c.user_id == user_id, players.c.guild_id == guild_id)
    return (await connection.execute(query)).scalar_one_or_none()


async def add_name(connection: Connection, guild_id: int, user_id: int, name: str) -> None:
    await connection.execute(
        insert_if_new(connection, players), {"guild_id": guild_id, "user_id": user_id, "name": name}
    )


async def rename(connection: Connection, guild_id: int, user_id: int, name: str) -> None:
    person = (players.c.user_id == user_id, players.c.guild_id == guild_id)
    await connection.execute(update(players).where(*person).values(name=name))


async def preferences_of(connection: Connection, user_id: int) -> str | None:
    query = select(preferences.c.choices).where(preferences.c.user_id == user_id)
    return (await connection.execute(query)).scalar_one_or_none()


async def set_preferences(connection: Connection, user_id: int, choices: str) -> None:
    statement = upsert(connection, preferences).on_conflict_do_update(
        index_elements=["user_id"], set_={"choices": choices}
    )
    await connection.execute(statement, {"user_id": user_id, "choices": choices})


async def server_options(connection: Connection, guild_id: int) -> str | None:
    return (
        await connection.execute(select(servers.c.options).where(servers.c.guild_id == guild_id))
    ).scalar_one_or_none()


async def set_server_options(connection: Connection, guild_id: int, options: str) -> None:
    statement = upsert(connection, servers).on_conflict_do_update(
        index_elements=["guild_id"], set_={"options": options}
    )
    await connection.execute(statement, {"guild_id": guild_id, "options": options})


async def invited_to(connection: Connection, user_id: int) -> Sequence[int]:
    return (await connection.scalars(select(guests.c.game_id).where(guests.c.user_id == user_id))).all()


def _games_of(user_id: int) -> Select[int]:
    return select(seats.c.game_id).where(seats.c.user_id == user_id)


async def everything(connection: Connection, user_id: int) -> dict[str, list[dict[str, Any]]]:
    """A person's rows, by table. Rounds that anyone may yet play are left out, since they hold hidden cards."""
    about_game = games.c["guild_id", "channel_id", "kind", "options", "ending", "day", "practice", "hinted", "language"]
    queries: dict[str, Any] = {table.name: select(table).where(table.c.user_id == user_id) for table in _PERSONAL}
    queries["games"] = select(seats, *about_game, games.c.created_at).join(games).where(seats.c.user_id == user_id)
    closed = games.c.id.in_(_games_of(user_id)) & ~competing.sealed()
    queries["rounds"] = select(rounds).join(games).where(closed)
    about_event = tournaments.c["guild_id", "channel_id", "format", "options", "state", "created_at", "language"]
    # Not its suits, by which two people could turn one's play of a deal into the other's.
    entry = entries.c["tournament_id", "number", "active", "removed", "place"]
    queries["entries"] = (
        select(*entry, *about_event).select_from(entries).join(tournaments).where(entries.c.user_id == user_id)
    )
    own_bouts = (bouts.c.tournament_id == entries.c.tournament_id, bouts.c.entry == entries.c.number)
    queries["bouts"] = select(*bouts.c["tournament_id", "stage", "table_number", "seat", "score"]).where(
        *own_bouts, entries.c.user_id == user_id
    )
    queries["tournaments_organised"] = select(*about_event).where(tournaments.c.organiser_id == user_id)
    action = select(*moderations.c["guild_id", "action", "done_at", "undone"])
    queries["moderation_about_you"] = action.where(moderations.c.user_id == user_id)
    queries["moderation_by_you"] = action.where(
        (moderations.c.moderator_id == user_id) | (moderations.c.undone_by == user_id)
    )
    queries["unfinished_rounds"] = select(
        games.c.id.label("game_id"), games.c.round_number.label("number"), games.c.record
    ).where(closed, games.c.ending.is_not(None), games.c.round_number > games.c.rounds_played)
    # The other person's id is their data.
    for name, column in ("invitations_sent", invitations.c.user_id), ("invitations_received", invitations.c.invited_id):
        queries[name] = select(invitations.c.quiet_until).where(column == user_id)
    return {name: [row._asdict() for row in await connection.execute(query)] for name, query in queries.items()}


async def erase(connection: Connection, user_id: int, private_kinds: Sequence[str]) -> None:
    """Remove a person. Games that were theirs alone go too; in shared games their seat stays, nameless."""
    theirs = games.c.id.in_(_games_of(user_id))
    invited = games.c.id.in_(select(guests.c.game_id).where(guests.c.user_id == user_id))
    # In one order, since two people who have played each other can be erased at once.
    await connection.execute(select(games.c.id).where(theirs | invited).order_by(games.c.id).with_for_update())
    await connection.execute(delete(games).where(theirs, games.c.kind.in_(private_kinds)))
    # A new version stops any write in flight from putting the person back.
    for affected in theirs, invited:
        await connection.execute(update(games).where(affected).values(version=games.c.version + 1))
    # A challenge's slot names both people.
    await connection.execute(update(games).where(invited, games.c.series.is_(None)).values(slot=None))
    await connection.execute(update(games).where(theirs, games.c.host_id == user_id).values(host_id=None))
    await connection.execute(update(seats).where(seats.c.user_id == user_id).values(user_id=None))
    for table in _PERSONAL:
        await connection.execute(delete(table).where(table.c.user_id == user_id))
    await competing.erase(connection, user_id)
    await marking.erase(connection, user_id)
    either = (invitations.c.user_id == user_id) | (invitations.c.invited_id == user_id)
    await connection.execute(delete(invitations).where(either))
