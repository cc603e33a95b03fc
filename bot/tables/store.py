"""Loading and saving tables. Each change is one transaction, guarded by the game's version."""

import json
import logging
import traceback
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import lru_cache, partial
from typing import Any, Final, NamedTuple

from cachetools import LRUCache

from bot import limits
from bot.cpu.levels import Level
from bot.cpu.pool import ExpertPool
from bot.errors import Refused, Unreadable
from bot.game.match import Match
from bot.game.records import from_record, to_record
from bot.game.round import Round
from bot.tables import options, preferences, running_score, script, set_aside
from bot.tables.modes import Kind
from bot.tables.table import Ending, Fixture, Guest, Position, RatingChange, Report, Seat, Table, Win
from db.community import marks, people, servers
from db.errors import StorageUnavailable
from db.storage.engine import Connection, Database
from db.tables import games, invitations, pauses

log = logging.getLogger(__name__)

#: Fields of a table that are stored unconverted: _CHANGING can be written at any change, _FIXED only at creation.
_CHANGING: Final = (
    *("version", "channel_id", "host_id", "round_number", "hinted", "due_at", "clock_from"),
    *("decided", "invite_only", "opener", "threaded", "parent_id", "without_emojis", "teams_optional", "reopened"),
)
_FIXED: Final = ("guild_id", "tokens_only", "series", "suits", "practice", "first_move", "previous")
#: Fields that are loaded unconverted, but are written elsewhere.
_READ: Final = ("id", "slot", "board_id", "ping_id", "delivery")
_PLAIN_SEAT: Final = (
    *("user_id", "away", "quit", "timeouts", "wants_end"),
    *("ready", "last_score", "usual_seat", "series_wins", "newcomer", "rounds_won_away"),
)


class Hooks(NamedTuple):
    """What other features add to a change of a table. Tables do not import them, so `bot.services` supplies these."""

    #: Runs before a change is stored. Returns the table and, for a daily deal's result, how many moves kept the win.
    annotate: Callable[[Table, ExpertPool], Awaitable[tuple[Table, int | None]]]
    #: Run in the transaction that creates a game, before and after its people are seated. This fixes the lock order.
    opened: Callable[[Connection, Table], Awaitable[None]]
    began: Callable[[Connection, Table], Awaitable[None]]
    #: Runs in the transaction that ends a game, given the time and that number of moves (`held`). Returns the table.
    ended: Callable[[Connection, Table, float, int | None], Awaitable[Table]]


class Overtaken(Exception):
    """Another process changed the game between our read and our write."""


_COMPACT: Final = json.JSONEncoder(separators=(",", ":"), check_circular=False)
_options_text: Final = lru_cache(maxsize=256)(options.Options.dumps)


def write_record(round_: Round) -> str:
    return _COMPACT.encode(to_record(round_))


class TableStore:
    def __init__(
        self, database: Database, now: Callable[[], float], hooks: Hooks, on_resumed: Callable[[Table], object]
    ) -> None:
        self._on_resumed = on_resumed
        self._hooks = hooks
        self._database = database
        self._now = now
        # Saves replaying a round at each click. A cached round is used only if its record matches the stored one.
        self._rounds = LRUCache[int, tuple[str, Round]](2000)

    async def load(self, game_id: int) -> Table:
        """A game that cannot be read is paused, and nothing in it is changed. It resumes once it can be read."""
        async with self._database.read() as connection:
            rows = await games.load(connection, game_id)
            if not rows:
                raise Refused("no_such_game")
            outcomes = await games.results_of(connection, game_id) if rows[0].ending else ()
            guests = await games.guests_of(connection, game_id) if rows[0].record is None else ()
        game = rows[0]
        try:
            _require_known(rows)
            table = self._table(rows, outcomes, guests)
            if game.ending == set_aside.SET_ASIDE:
                table = await self._database.fetch(_recovered, table)
            elif len(outcomes) > 1:
                table = await self._database.fetch(_with_running_score, table)
        except StorageUnavailable:
            raise
        except Exception as error:
            await self._pause(game, error)
            raise error if isinstance(error, Unreadable) else Unreadable("unreadable") from None
        if not (game.paused or game.ending == set_aside.SET_ASIDE):
            return table
        await self._resume(table)
        table = await self.load(game_id)
        if not table.ending:
            self._on_resumed(table)
        return table

    async def _pause(self, game: Any, error: Exception) -> None:
        if not (game.paused or isinstance(error, Unreadable)):
            # The error's text is left out, since it could name a hidden card.
            where = "".join(traceback.format_tb(error.__traceback__))
            log.error("Game %d cannot be read, and is left as it is (%s):\n%s", game.id, type(error).__name__, where)
        if not (game.paused or game.ending):
            await self._database.commit(pauses.pause, game.id)

    async def _resume(self, table: Table) -> None:
        now = self._now()
        values = {
            "ending": table.ending.value if table.ending else None,
            "due_at": None if table.ending else now + table.allowance,
            "clock_from": now,
            "stale": table.mode.has_board,
            "reopened": table.reopened,
        }
        if await self._database.commit(pauses.resume, table.id, table.version, values, now):
            log.info("Game %d can be read again", table.id)

    async def create(self, table: Table, now: float) -> Table:
        values = self._values(table) | {
            **{name: getattr(table, name) for name in (*_FIXED, "language")},
            **(table.fixture._asdict() if table.fixture else {}),
            "kind": table.kind.value,
            "day": table.day.toordinal() if table.day else None,
            "script": table.script.dumps() if table.script else None,
            "created_at": now,
        }
        async with self._database.write() as connection:
            await people.lock_all(connection, [*_people(table), *(guest.user_id for guest in table.guests)])
            # A rematch copies its guests from an old game, and one of them may have been erased since that was read.
            if table.series:
                remembered = await games.people_in_series(connection, table.series)
                if any(guest.user_id not in remembered for guest in table.guests):
                    raise Overtaken
            language = await servers.language(connection, table.guild_id) or table.language
            table = replace(table, id=await games.insert(connection, values), language=language)
            await self._hooks.opened(connection, table)
            return await self._write_details(
                connection, replace(table, seats=(), match=None, guests=()), table, now, None
            )

    async def save(self, old: Table, new: Table, now: float, held: int | None = None) -> Table:
        """Commit `new` in place of `old`, or raise Overtaken. `held` is passed on to `Hooks.ended`."""
        new = new.changed(version=old.version + 1)
        plain_move = (new.seats, new.match, new.ending, new.guests) == (old.seats, old.match, old.ending, old.guests)
        # Only what differs is written, which spares the indexes.
        before, values = self._values(old), self._values(new)
        values = {key: value for key, value in values.items() if value != before[key] or key == "stale"}
        if new.ending:
            self._rounds.pop(new.id, None)
        write_row = partial(games.change, game_id=old.id, version=old.version, values=values)
        if plain_move:
            if await self._database.submit(write_row):
                return new
        else:
            async with self._database.write() as connection:
                await people.lock_all(connection, _people(new) - _people(old))
                if await write_row(connection):
                    return await self._write_details(connection, old, new, now, held)
        raise Overtaken

    async def _write_details(
        self, connection: Connection, old: Table, new: Table, now: float, held: int | None
    ) -> Table:
        for seat in new.seats:
            if seat.user_id is not None and old.find(seat.user_id) is None:
                await _take_seat(connection, new, seat.user_id, seat.name or "")
        if new.script and new.ending and old.seats:  # nothing reads a finished puzzle's scores
            await games.close_seats(connection, new.id)
        else:
            await games.replace_seats(connection, new.id, [_seat_values(new, at) for at in range(len(new.seats))])
        if new.guests != old.guests:
            await games.replace_guests(connection, new.id, [guest._asdict() for guest in new.guests])
        round_won = new.match and new.match.rounds_played > (old.match.rounds_played if old.match else 0)
        if round_won and new.round and not new.script:  # a puzzle's round is in no export
            await games.add_round(connection, new.id, new.round_number, write_record(new.round), now)
        if not old.seats:
            await self._hooks.began(connection, new)
        elif old.in_lobby and not new.in_lobby:
            await _lobby_is_over(connection, old, new, now)
        if not new.ending:
            return new
        return await _with_running_score(connection, await self._hooks.ended(connection, new, now, held))

    def _values(self, table: Table) -> dict[str, Any]:
        return {
            "options": _options_text(table.options),
            "record": self._record(table.id, table.round) if table.round else None,
            "rounds_played": table.match.rounds_played if table.match else 0,
            "pot": table.match.pot if table.match else 0,
            "ending": table.ending.value if table.ending else None,
            "slot": None if table.ending else table.slot,
            "stale": table.mode.has_board,
            "taps": " ".join(map(str, table.taps)),
            "unchosen": " ".join(map(str, table.unchosen)),
            **{name: getattr(table, name) for name in _CHANGING},
        }

    def _record(self, game_id: int, round_: Round) -> str:
        known = self._rounds.get(game_id)
        if known is None or known[1] is not round_:
            known = self._rounds[game_id] = (write_record(round_), round_)
        return known[0]

    def _round(self, game: Any) -> Round:
        known = self._rounds.pop(game.id, None)
        if known is None or known[0] != game.record:
            known = (game.record, from_record(json.loads(game.record)))
        if not game.ending:
            self._rounds[game.id] = known
        return known[1]

    def _table(self, rows: Sequence[Any], outcomes: Sequence[Any], guests: Sequence[Any]) -> Table:
        game = rows[0]
        chosen, match, round_ = options.loads(game.options), None, None
        if game.record is not None:
            round_ = self._round(game)
            totals, won = tuple(row.total for row in rows), tuple(row.rounds_won for row in rows)
            match = Match(chosen.match, totals, won, game.rounds_played, game.pot)
        if game.seat is None or (round_ and round_.players != len(rows)):
            raise ValueError("seats are missing")
        by_person = {row.user_id: row for row in outcomes}
        return Table(
            kind=Kind(game.kind),
            options=chosen,
            seats=tuple(_seat(row, by_person.get(row.user_id)) for row in rows),
            match=match,
            round=round_,
            ending=None if game.ending in (None, set_aside.SET_ASIDE) else Ending(game.ending),
            day=date.fromordinal(game.day) if game.day else None,
            pinged=Position(*map(int, game.pinged.split())) if game.pinged else None,
            language=game.spoken,
            script=script.loads(game.script) if game.script else None,
            fixture=Fixture(game.tournament_id, game.stage, game.table_number) if game.tournament_id else None,
            taps=tuple(map(int, (game.taps or "").split())),
            unchosen=tuple(map(int, (game.unchosen or "").split())),
            guests=tuple(Guest(*(getattr(row, name) for name in Guest._fields)) for row in guests),
            **{name: getattr(game, name) for name in (*_CHANGING, *_FIXED, *_READ)},
        )


def _people(table: Table) -> set[int]:
    return {seat.user_id for seat in table.seats if seat.user_id is not None}


async def _lobby_is_over(connection: Connection, lobby: Table, table: Table, now: float) -> None:
    if table.round:  # people who have played together since may invite each other again, whatever went before
        await invitations.forget_among(connection, _people(table))
        await games.note_last_table(connection, table.channel_id, table.id)
    elif table.ending is Ending.NEVER_DEALT and lobby.host_id and now < (lobby.due_at or 0):
        invited = [guest.user_id for guest in lobby.guests]
        await invitations.withdraw(connection, lobby.host_id, invited, now + limits.UNANSWERED)


async def _with_running_score(connection: Connection, table: Table) -> Table:
    people = [seat.user_id for seat in table.seats if seat.level is None]
    if table.round is None or table.fixture or len(people) < 2 or None in people:
        return table
    score = await running_score.load(connection, table.guild_id, _people(table), table.id)
    return table.changed(running_score=score if score.last_game == table.id and score.games > 1 else None)


async def _take_seat(connection: Connection, table: Table, user_id: int, name: str) -> None:
    if table.fixture is None:  # one entrant's limit or bar must not stop a tournament's table from being dealt
        playing = sum(game.is_game and not game.quit for game in await games.open_for(connection, user_id))
        if playing >= limits.OPEN_GAMES and not table.script:
            raise Refused("too_many_games", limit=limits.OPEN_GAMES)
        if not table.mode.personal and await marks.has(connection, table.guild_id, user_id, marks.BARRED):
            raise Refused("barred")
    await people.add_name(connection, table.guild_id, user_id, name)
    await marks.put(connection, table.guild_id, user_id, marks.LEFT, False)


def _require_known(rows: Sequence[Any]) -> None:
    """Refuse an unknown option, kind, ending or level as a newer release's, so that it is not taken for damage."""
    game, endings = rows[0], [*Ending, set_aside.SET_ASIDE]
    names: list[tuple[str | None, Sequence[str]]] = [
        (game.kind, [*Kind]),
        (game.ending, endings),
        *((row.level, [*Level]) for row in rows),
    ]
    if not options.known(game.options) or any(name and name not in known for name, known in names):
        raise Unreadable("newer_release")


async def _recovered(connection: Connection, table: Table) -> Table:
    scored, stopped = await pauses.signs_of_an_ending(connection, table.id, table.guild_id)
    return set_aside.recovered(table, scored=scored, stopped=stopped)


def _seat(row: Any, result: Any) -> Seat:
    rated, won = result and result.rating is not None, result and result.win_number
    return Seat(
        name=row.name,
        level=Level(row.level) if row.level else None,
        rating=RatingChange(result.rating, result.rating_change, result.provisional) if rated else None,
        rating_note=result.rating_note if rated else None,
        preferences=preferences.loads(row.choices),
        win=Win(result.win_number, result.level_wins) if won else None,
        report=Report(**json.loads(row.report)) if row.report else None,
        **{name: getattr(row, name) for name in _PLAIN_SEAT},
    )


def _seat_values(table: Table, index: int) -> dict[str, Any]:
    seat = table.seats[index]
    return {
        **{name: getattr(seat, name) for name in _PLAIN_SEAT},
        "seat": index,
        "level": seat.level.value if seat.level else None,
        "report": json.dumps(seat.report._asdict()) if seat.report else None,
        "open": table.ending is None,
        "total": table.match.totals[index] if table.match else 0,
        "rounds_won": table.match.rounds_won[index] if table.match else 0,
    }
