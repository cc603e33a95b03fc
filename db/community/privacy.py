"""Queries that find, and erase, everything that is stored about one person."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, delete, select, update

from db import tournaments as tournament_queries
from db.community import moderation
from db.models import (
    bouts,
    dailies,
    entries,
    fresh_starts,
    games,
    guests,
    invitations,
    marks,
    moderations,
    players,
    preferences,
    puzzle_progress,
    puzzles_seen,
    results,
    rounds,
    schedules,
    seats,
    slips,
    standings,
    tournaments,
)
from db.storage.engine import Connection

_PERSONAL = (
    players,
    preferences,
    standings,
    results,
    dailies,
    guests,
    marks,
    puzzle_progress,
    puzzles_seen,
    slips,
    fresh_starts,
)


async def invited_to(connection: Connection, user_id: int) -> Sequence[int]:
    return (await connection.scalars(select(guests.c.game_id).where(guests.c.user_id == user_id))).all()


def _games_of(user_id: int) -> Select[int]:
    return select(seats.c.game_id).where(seats.c.user_id == user_id)


async def everything(connection: Connection, user_id: int) -> dict[str, list[dict[str, Any]]]:
    """A person's rows, by table. Deals that anyone may still play are left out, since they hold hidden cards."""
    about_game = games.c["guild_id", "channel_id", "kind", "options", "ending", "day", "practice", "hinted", "language"]
    queries: dict[str, Any] = {table.name: select(table).where(table.c.user_id == user_id) for table in _PERSONAL}
    queries["games"] = select(seats, *about_game, games.c.created_at).join(games).where(seats.c.user_id == user_id)
    closed = games.c.id.in_(_games_of(user_id)) & ~tournament_queries.sealed()
    queries["rounds"] = select(rounds).join(games).where(closed)
    about_event = tournaments.c[
        "guild_id", "channel_id", "format", "options", "state", "created_at", "language", "name"
    ]
    # Leave out `suits`: with it, two entrants could translate one's play of a deal into the other's suits.
    entry = entries.c["tournament_id", "number", "active", "removed", "place"]
    queries["entries"] = (
        select(*entry, *about_event).select_from(entries).join(tournaments).where(entries.c.user_id == user_id)
    )
    own_bouts = (bouts.c.tournament_id == entries.c.tournament_id, bouts.c.entry == entries.c.number)
    queries["bouts"] = select(*bouts.c["tournament_id", "stage", "table_number", "seat", "score"]).where(
        *own_bouts, entries.c.user_id == user_id
    )
    queries["tournaments_organised"] = select(*about_event).where(tournaments.c.organiser_id == user_id)
    queries["series_organised"] = select(*schedules.c["guild_id", "channel_id", "name", "repeat"]).where(
        schedules.c.organiser_id == user_id
    )
    action = select(*moderations.c["guild_id", "action", "done_at", "undone"])
    queries["moderation_about_you"] = action.where(moderations.c.user_id == user_id)
    queries["moderation_by_you"] = action.where(
        (moderations.c.moderator_id == user_id) | (moderations.c.undone_by == user_id)
    )
    queries["unfinished_rounds"] = select(
        games.c.id.label("game_id"), games.c.round_number.label("number"), games.c.record
    ).where(closed, games.c.ending.is_not(None), games.c.round_number > games.c.rounds_played)
    # Leave out the other person's id, which is that person's data.
    for name, column in ("invitations_sent", invitations.c.user_id), ("invitations_received", invitations.c.invited_id):
        queries[name] = select(invitations.c.quiet_until).where(column == user_id)
    return {name: [row._asdict() for row in await connection.execute(query)] for name, query in queries.items()}


async def erase(connection: Connection, user_id: int, private_kinds: Sequence[str]) -> None:
    """Remove a person. Games that were theirs alone go too; in shared games their seat stays, nameless."""
    theirs = games.c.id.in_(_games_of(user_id))
    invited = games.c.id.in_(select(guests.c.game_id).where(guests.c.user_id == user_id))
    # Lock the games in id order, or erasing two people who have played each other could deadlock.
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
    await tournament_queries.erase(connection, user_id)
    await moderation.erase(connection, user_id)
    either = (invitations.c.user_id == user_id) | (invitations.c.invited_id == user_id)
    await connection.execute(delete(invitations).where(either))
