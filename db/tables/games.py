"""Queries on games, their seats and their rounds."""

from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any, Final

from sqlalchemy import Label, Table, and_, bindparam, delete, false, func, select, text, true, tuple_, union, update

from db.models import games, guests, last_tables, players, preferences, results, rounds, seats, servers
from db.shards import Shards, owned
from db.storage.engine import Connection, Row, Update, put_row
from db.storage.ids import insert_with_new_id

Values = Mapping[str, Any]


def spoken(table: Table) -> Label[str | None]:
    """A column for the language of a game's or tournament's public messages: the server's choice, or else its own."""
    chosen = select(servers.c.language).where(servers.c.guild_id == table.c.guild_id).scalar_subquery()
    return func.coalesce(chosen, table.c.language).label("spoken")


_GUEST: Final = ("user_id", "name", "role", "barred", "usual_seat", "queued_at")
#: Not a puzzle or a lesson.
_A_GAME: Final = games.c.script.is_(None)

# Statements that every move runs are built once.
_LOAD: Final = (
    select(games, *(column for column in seats.c if column.name != "game_id"), players.c.name, preferences.c.choices)
    .add_columns(spoken(games))
    .select_from(games.outerjoin(seats))
    .outerjoin(players, and_(players.c.user_id == seats.c.user_id, players.c.guild_id == games.c.guild_id))
    .outerjoin(preferences, preferences.c.user_id == seats.c.user_id)
    .where(games.c.id == bindparam("game"))
    .order_by(seats.c.seat)
)
_UPDATE: Final = update(games).where(games.c.id == bindparam("game"))
_UPDATE_VERSION: Final = _UPDATE.where(games.c.version == bindparam("expected"))
_CLOSE_SEATS: Final = update(seats).where(seats.c.game_id == bindparam("game")).values(open=False)


async def load(connection: Connection, game_id: int) -> Sequence[Row]:
    """One row a seat, each with the game's columns and the person's name and preferences."""
    return (await connection.execute(_LOAD, {"game": game_id})).all()


async def insert(connection: Connection, values: Values) -> int:
    return await insert_with_new_id(connection, games, values)


def change(game_id: int, version: int, values: Values) -> Update:
    """An update of a game's row, which matches only if it is still at `version`."""
    return Update(_UPDATE_VERSION, {"game": game_id, "expected": version, **values})


async def replace_seats(connection: Connection, game_id: int, rows: Sequence[Values]) -> None:
    await connection.execute(delete(seats).where(seats.c.game_id == game_id))
    await connection.execute(seats.insert(), [{"game_id": game_id, **row} for row in rows])


async def close_seats(connection: Connection, game_id: int) -> None:
    await connection.execute(_CLOSE_SEATS, {"game": game_id})


async def guests_of(connection: Connection, game_id: int) -> Sequence[Row]:
    query = select(*guests.c[_GUEST]).where(guests.c.game_id == game_id).order_by(guests.c.user_id)
    return (await connection.execute(query)).all()


async def replace_guests(connection: Connection, game_id: int, rows: Sequence[tuple[Any, ...]]) -> None:
    await connection.execute(delete(guests).where(guests.c.game_id == game_id))
    if rows:
        await connection.execute(
            guests.insert(), [dict(zip(_GUEST, row, strict=True), game_id=game_id) for row in rows]
        )


async def remove_guests(connection: Connection, game_id: int, user_ids: Sequence[int]) -> None:
    await connection.execute(delete(guests).where(guests.c.game_id == game_id, guests.c.user_id.in_(user_ids)))


async def latest_rematch(connection: Connection, first_game: int) -> int:
    """The id of the last game that was dealt, of a game and its rematches."""
    query = select(games.c.id).where(games.c.series == first_game, games.c.record.is_not(None))
    return await connection.scalar(query.order_by(games.c.id.desc()).limit(1)) or first_game


async def people_in_rematches(connection: Connection, first_game: int) -> Sequence[int]:
    """Everyone who has had or awaited a seat in a game or its rematches, and has not been erased."""
    played = select(games.c.id).where((games.c.id == first_game) | (games.c.series == first_game))
    people = (select(table.c.user_id).where(table.c.game_id.in_(played)) for table in (seats, guests))
    return (await connection.scalars(union(*people))).all()


def set_messages(game_id: int, values: Values) -> Update:
    """Not guarded by the version: which messages show a game is no part of its state."""
    return Update(_UPDATE, {"game": game_id, **values})


async def mark_shown(connection: Connection, versions: Mapping[int, int]) -> None:
    rows = [{"game": game, "expected": version, "stale": False} for game, version in sorted(versions.items())]
    await connection.execute(_UPDATE_VERSION, rows)


async def mark_revised(connection: Connection, game_ids: Sequence[int]) -> None:
    """Give games a new version, which their boards have yet to show."""
    revised = update(games).where(games.c.id.in_(game_ids))
    flags = {"stale": games.c.board_id.is_not(None), "revised": games.c.ending.is_not(None)}
    await connection.execute(revised.values(version=games.c.version + 1, **flags))


async def in_slot(connection: Connection, slot: str) -> int | None:
    return (await connection.execute(select(games.c.id).where(games.c.slot == slot))).scalar_one_or_none()


async def open_for(connection: Connection, user_id: int) -> Sequence[Row]:
    """The open games in which a person has a seat, oldest first. For a puzzle, `is_game` is false."""
    about = (*games.c["id", "guild_id", "day", "practice"], *seats.c["quit", "away"], _A_GAME.label("is_game"))
    query = select(*about).join(seats)
    mine = query.where(seats.c.user_id == user_id, seats.c.open == true())
    return (await connection.execute(mine.order_by(seats.c.game_id))).all()


async def has_ended(connection: Connection, user_id: int, ending: str) -> bool:
    """Whether a person has had a seat in any game with this ending."""
    query = select(seats.c.game_id).join(games).where(seats.c.user_id == user_id, games.c.ending == ending, _A_GAME)
    return await connection.scalar(query.limit(1)) is not None


async def finished_by(connection: Connection, user_id: int, offset: int, limit: int) -> Sequence[Row]:
    """A person's games that were dealt and are over, newest first. `number` counts from their first."""
    over = (seats.c.user_id == user_id, seats.c.open == false(), games.c.record.is_not(None), _A_GAME)
    number = func.row_number().over(order_by=seats.c.game_id).label("number")
    query = select(games.c.id, games.c.created_at, number).join(seats).where(*over).order_by(seats.c.game_id.desc())
    return (await connection.execute(query.offset(offset).limit(limit))).all()


async def invited_to(connection: Connection, user_id: int) -> Sequence[int]:
    """The lobbies and challenges to which a person is invited by name, and from which they were not removed."""
    query = select(guests.c.game_id).join(games).where(guests.c.user_id == user_id, guests.c.barred == false())
    return (await connection.scalars(query.where(games.c.record.is_(None)))).all()


async def open_in(connection: Connection, place: str, place_id: int) -> Sequence[int]:
    """The ids of open games, other than daily deals and puzzles, whose `channel_id` or `guild_id` is `place_id`.

    A server's list leaves out games in reply-only chats, since they do not depend on the bot being a member.
    """
    query = select(games.c.id).where(
        games.c[place] == place_id, games.c.ending.is_(None), games.c.day.is_(None), _A_GAME
    )
    if place == "guild_id":
        query = query.where(games.c.tokens_only == false())
    return (await connection.scalars(query)).all()


async def stale(connection: Connection, shards: Shards) -> Sequence[int]:
    # Spelt as in the partial index, or SQLite would not use it.
    return (await connection.scalars(select(games.c.id).where(text("stale"), owned(shards)))).all()


async def add_round(connection: Connection, game_id: int, number: int, record: str, now: float) -> None:
    values = {"game_id": game_id, "number": number, "record": record, "finished_at": now}
    await connection.execute(rounds.insert(), values)


async def records_of(connection: Connection, game_id: int) -> Sequence[str]:
    query = select(rounds.c.record).where(rounds.c.game_id == game_id).order_by(rounds.c.number)
    return (await connection.scalars(query)).all()


async def all_records(connection: Connection) -> AsyncIterator[str]:
    """Every finished round, oldest first, read in short pages so that nothing is held open."""
    order = (rounds.c.finished_at, rounds.c.game_id, rounds.c.number)
    first = page = select(rounds.c.record, *order).order_by(*order).limit(1000)
    while rows := (await connection.execute(page)).all():
        for row in rows:
            yield row.record
        page = first.where(tuple_(*order) > tuple(rows[-1][1:]))


async def results_of(connection: Connection, game_id: int) -> Sequence[Row]:
    return (await connection.execute(select(results).where(results.c.game_id == game_id))).all()


async def note_last_table(connection: Connection, channel_id: int, game_id: int) -> None:
    await put_row(connection, last_tables, channel_id=channel_id, game_id=game_id)


async def last_table_in(connection: Connection, channel_id: int) -> int | None:
    return (await connection.execute(select(last_tables.c.game_id).filter_by(channel_id=channel_id))).scalar()
