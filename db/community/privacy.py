"""Queries that find, and erase, everything that is stored about one person.

`tests/db/community/test_personal_data.py` lists every column, and checks what these queries do with it.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select, case, delete, exists, select, update

from db import tournaments as tournament_queries
from db.community import marks as mark_queries
from db.community import moderation
from db.models import (
    bouts,
    dailies,
    entries,
    feats,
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
    regulars,
    results,
    role_holders,
    rounds,
    schedules,
    seats,
    shares,
    slips,
    standings,
    table_alerts,
    tournaments,
)
from db.storage.engine import Connection

#: Tables whose rows each belong to one person, and so are downloaded whole and deleted.
_PERSONAL = (
    players,
    preferences,
    standings,
    results,
    dailies,
    guests,
    puzzle_progress,
    puzzles_seen,
    slips,
    fresh_starts,
    feats,
    table_alerts,
    regulars,
)


async def invited_to(connection: Connection, user_id: int) -> Sequence[int]:
    return (await connection.scalars(select(guests.c.game_id).where(guests.c.user_id == user_id))).all()


async def servers_concerned(connection: Connection, user_id: int) -> Sequence[int]:
    """The servers in which a person is in a live tournament, or has the champion's role."""
    theirs = select(entries.c.tournament_id).where(entries.c.user_id == user_id)
    involved = tournaments.c.id.in_(theirs) | (tournaments.c.organiser_id == user_id)
    live = select(tournaments.c.guild_id).where(tournaments.c.slot.is_not(None), involved)
    return (await connection.scalars(live.union(select(role_holders.c.guild_id).filter_by(user_id=user_id)))).all()


def _games_of(user_id: int) -> Select[int]:
    return select(seats.c.game_id).where(seats.c.user_id == user_id)


def _played(user_id: int) -> dict[str, Select[Any]]:
    theirs = games.c.id.in_(_games_of(user_id))
    closed = theirs & ~tournament_queries.sealed()
    over, game_id = closed & games.c.ending.is_not(None), games.c.id.label("game_id")
    about = (
        *games.c["guild_id", "channel_id", "parent_id", "kind", "options", "ending", "day", "practice", "hinted"],
        *games.c["language", "created_at", "round_number", "rounds_played", "pot", "first_move", "invite_only"],
        *games.c["series", "opener", "tournament_id", "stage", "table_number", "difficulty"],
        case((games.c.host_id == user_id, True), else_=False).label("hosted"),
        case((games.c.ending.is_not(None), games.c.unchosen)).label("unchosen"),
        case((games.c.ending.is_not(None), games.c.mistakes)).label("mistakes"),
    )
    # A share does not say who made it, and a chat to which a rival took the game is that rival's data.
    rival = seats.alias()
    with_people = exists().where(
        rival.c.game_id == games.c.id, rival.c.level.is_(None), rival.c.user_id.is_distinct_from(user_id)
    )
    shared_in = case(((shares.c.channel_id == games.c.channel_id) | ~with_people, shares.c.channel_id))
    return {
        "games": select(seats, *about).join(games).where(seats.c.user_id == user_id),
        "rounds": select(rounds).join(games).where(closed),
        "unfinished_rounds": select(game_id, games.c.round_number.label("number"), games.c.record).where(
            over, games.c.script.is_(None), games.c.round_number > games.c.rounds_played
        ),
        "puzzles": select(game_id, games.c.record, games.c.script).where(over, games.c.script.is_not(None)),
        "shares": select(shares.c.game_id, shared_in.label("channel_id"), shares.c.part).join(games).where(theirs),
    }


def _in_tournaments(user_id: int) -> dict[str, Select[Any]]:
    shape = ("guild_id", "channel_id", "name", "format", "options", "level", "rounds", "window", "language")
    event = tournaments.c[*shape, "state", "created_at", "finished_at"]
    # Leave out `suits`: with it, two entrants could translate one's play of a deal into the other's suits.
    entry = entries.c["tournament_id", "number", "active", "removed", "place", "barred", "wants_end"]
    own_bouts = (bouts.c.tournament_id == entries.c.tournament_id, bouts.c.entry == entries.c.number)
    return {
        "entries": select(*entry, *event).select_from(entries).join(tournaments).where(entries.c.user_id == user_id),
        "bouts": select(*bouts.c["tournament_id", "stage", "table_number", "seat", "done", "score"]).where(
            *own_bouts, entries.c.user_id == user_id
        ),
        "tournaments_organised": select(*event).where(tournaments.c.organiser_id == user_id),
        "series_organised": select(*schedules.c[*shape, "repeat", "weekday", "minute"]).where(
            schedules.c.organiser_id == user_id
        ),
    }


def _with_others(user_id: int) -> dict[str, Select[Any]]:
    """These leave out the other person's id, which is that person's data."""
    action = select(*moderations.c["guild_id", "action", "subject", "done_at", "undone", "by_manager"])
    invitation = select(*invitations.c["quiet_until", "withdrawn"])
    return {
        "moderation_about_you": action.where(moderations.c.user_id == user_id),
        "moderation_by_you": action.where(
            (moderations.c.moderator_id == user_id) | (moderations.c.undone_by == user_id)
        ),
        "invitations_sent": invitation.where(invitations.c.user_id == user_id),
        "invitations_received": invitation.where(invitations.c.invited_id == user_id),
    }


async def everything(connection: Connection, user_id: int) -> dict[str, list[dict[str, Any]]]:
    """A person's rows, by subject. Deals that anyone may still play are left out, since they hold hidden cards."""
    queries = {
        table.name: select(table).where(table.c.user_id == user_id) for table in (*_PERSONAL, marks, role_holders)
    }
    queries |= _played(user_id) | _in_tournaments(user_id) | _with_others(user_id)
    return {name: [row._asdict() for row in await connection.execute(query)] for name, query in queries.items()}


async def erase(connection: Connection, user_id: int, private_kinds: Sequence[str]) -> None:
    """Remove a person, but for their id on any bar or hiding that is in force.

    Games that were theirs alone go too. In shared games their seat stays, with only what the game's result needs.
    """
    theirs = games.c.id.in_(_games_of(user_id))
    invited = games.c.id.in_(select(guests.c.game_id).where(guests.c.user_id == user_id))
    # Lock the games in id order, or erasing two people who have played each other could deadlock.
    await connection.execute(select(games.c.id).where(theirs | invited).order_by(games.c.id).with_for_update())
    await connection.execute(delete(games).where(theirs, games.c.kind.in_(private_kinds)))
    for affected in theirs, invited:
        # A new version stops any write in flight from putting the person back.
        await connection.execute(update(games).where(affected).values(version=games.c.version + 1))
        # A challenge's slot names both people.
        await connection.execute(update(games).where(affected, games.c.slot.contains(str(user_id))).values(slot=None))
    # A share can hold the id of one of the person's own chats.
    await connection.execute(delete(shares).where(shares.c.game_id.in_(_games_of(user_id))))
    await connection.execute(update(games).where(theirs, games.c.host_id == user_id).values(host_id=None))
    own_seats = update(seats).where(seats.c.user_id == user_id)
    await connection.execute(own_seats.where(seats.c.open).values(away=True, quit=True))  # a paused game was not left
    await connection.execute(own_seats.values(user_id=None, report=None, newcomer=False))
    await tournament_queries.erase(connection, user_id)  # first, as whatever ends a tournament also locks it first
    for table in _PERSONAL:
        await connection.execute(delete(table).where(table.c.user_id == user_id))
    await mark_queries.erase(connection, user_id)
    await moderation.erase(connection, user_id)
    either = (invitations.c.user_id == user_id) | (invitations.c.invited_id == user_id)
    await connection.execute(delete(invitations).where(either))
