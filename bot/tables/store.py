"""Loading and saving tables. Each change is one transaction, guarded by the game's version."""

import json
import logging
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Final

from cachetools import LRUCache

from bot import limits
from bot.cpu.levels import Level
from bot.cpu.rivals import RIVALS
from bot.errors import Refused, Unreadable
from bot.events import Committed, Events, Transaction
from bot.game.match import Match
from bot.game.records import from_record, to_record
from bot.game.round import Round
from bot.tables import options, preferences, set_aside
from bot.tables.events import Ended, LobbyClosed, Opened, Paused, RoundWon, TableChanged
from bot.tables.occasions import OCCASIONS
from bot.tables.stages import Ending, Guest, Lobby, Play
from bot.tables.table import Arrival, Place, RatingChange, Report, Seat, Table, Win
from db import alerts
from db.community import marks, people, servers
from db.errors import StorageUnavailable
from db.storage.engine import Connection, Database
from db.tables import games, invitations, pauses

log = logging.getLogger(__name__)

_PLAIN_SEAT: Final = (
    *("user_id", "away", "quit", "timeouts", "wants_end"),
    *("ready", "last_score", "usual_seat", "newcomer", "rounds_won_away"),
)
#: The columns that need a value in a new row, for a table whose stage or occasion gives them none.
_BLANK: Final = {"round_number": 0, "rounds_played": 0, "pot": 0, "hinted": False, "practice": False}
_WITH_GUESTS: Final = [kind for kind, one in OCCASIONS.items() if one.seating in ("lobby", "invitation")]
_COMPACT: Final = json.JSONEncoder(separators=(",", ":"))


class Overtaken(Exception):
    """Another process changed the game between our read and our write."""


def write_record(round_: Round) -> str:
    return _COMPACT.encode(to_record(round_))


class TableStore:
    def __init__(self, database: Database, now: Callable[[], float], events: Events) -> None:
        self._database = database
        self._now = now
        self._events = events
        # Saves replaying a round at each click. A cached round is used only if its record matches the stored one.
        self._rounds = LRUCache[int, tuple[str, Round]](2000)

    async def load(self, game_id: int) -> Table:
        """A game that cannot be read is paused, and nothing in it is changed. It resumes once it can be read."""
        async with self._database.read() as connection:
            rows = await games.load(connection, game_id)
            if not rows:
                raise Refused("no_such_game")
            results = await games.results_of(connection, game_id) if rows[0].ending else ()
            guests = await games.guests_of(connection, game_id) if rows[0].kind in _WITH_GUESTS else ()
        game = rows[0]
        try:
            _require_known(rows)
            table = _with_results(self._table(rows, guests), results)
            if game.ending == set_aside.SET_ASIDE:
                table = await self._database.fetch(_recovered, table)
        except StorageUnavailable:
            raise
        except Exception as error:
            raise await self._pause(game, error) from None
        return await self._resume(table) if game.paused or game.ending == set_aside.SET_ASIDE else table

    async def _pause(self, game: Any, error: Exception) -> Unreadable:
        if not (game.paused or isinstance(error, Unreadable)):
            # The error's text is left out, since it could name a hidden card.
            where = "".join(traceback.format_tb(error.__traceback__))
            log.error("Game %d cannot be read, and is left as it is (%s):\n%s", game.id, type(error).__name__, where)
        if not (game.paused or game.ending):
            await self._database.commit(pauses.pause, game.id)
        refusal = error if isinstance(error, Unreadable) else Unreadable("unreadable")
        self._events.announce(Paused(game.id, refusal.reason))
        return refusal

    async def _resume(self, table: Table) -> Table:
        now = self._now()
        values = table.stage.columns() | {
            "ending": table.ending.value if table.ending else None,
            "due_at": None if table.ending else now + table.allowance,
            "clock_from": now,
            "stale": table.occasion.has_board,
        }
        if await self._database.commit(pauses.resume, table.id, table.version, values, now):
            log.info("Game %d can be read again", table.id)
        table = await self.load(table.id)
        if not table.ending:
            self._events.announce(TableChanged(table))
        return table

    async def create(self, table: Table) -> Table:
        values = _BLANK | table.occasion.columns() | table.place._asdict() | self._changes(None, table)
        async with self._events.transaction() as change:
            connection = change.connection
            await people.lock_all(connection, [*_people(table), *(guest.user_id for guest in table.guests)])
            # A rematch copies its guests from an old game, and one of them may have been erased since that was read.
            if table.first_game:
                remembered = await games.people_in_rematches(connection, table.first_game)
                if any(guest.user_id not in remembered for guest in table.guests):
                    raise Overtaken
            values |= {"kind": table.occasion.kind, "series": table.first_game, "created_at": change.now}
            language = await servers.language(connection, table.place.guild_id) or table.place.language
            table = replace(table.with_place(language=language), id=await games.insert(connection, values))
            return await _write_details(change, replace(table, seats=(), stage=Lobby()), table)

    async def save(self, old: Table, new: Table) -> Committed[Table]:
        """Commit `new` in place of `old`, or raise Overtaken."""
        new = replace(new, version=old.version + 1)
        write_row = games.change(old.id, old.version, self._changes(old, new))
        if _details(new) == _details(old):  # an ordinary move
            if not await self._database.submit(write_row):
                raise Overtaken
            self._events.announce(changed := TableChanged(new))
            return Committed(new, (changed,))
        async with self._events.transaction() as change:
            await people.lock_all(change.connection, [*_people(new) - _people(old), *_new_latecomers(old, new)])
            if not await write_row.run(change.connection):
                raise Overtaken
            new = await _write_details(change, old, new)
        return Committed(new, tuple(change.events))

    def _changes(self, old: Table | None, new: Table) -> dict[str, Any]:
        """The columns to write. Those that an index covers are left out unless they differ."""
        values = new.stage.columns() | {name: getattr(new, name) for name in ("version", "due_at", "clock_from")}
        values["stale"] = new.occasion.has_board
        if new.round and not (old and old.round is new.round):
            values["record"] = write_record(new.round)
            self._rounds[new.id] = values["record"], new.round
        if new.ending:
            self._rounds.pop(new.id, None)
        if old is None or old.in_lobby or (old.place, old.ending) != (new.place, new.ending):
            values |= new.place.columns() | {
                "options": new.options.dumps(),
                "host_id": new.host_id,
                "invite_only": new.invite_only,
                "ending": new.ending.value if new.ending else None,
                "slot": None if new.ending else new.slot,
            }
        return values

    def _round(self, game: Any) -> Round:
        known = self._rounds.pop(game.id, None)
        if known is None or known[0] != game.record:
            known = (game.record, from_record(json.loads(game.record)))
        if not game.ending:
            self._rounds[game.id] = known
        return known[1]

    def _table(self, rows: Sequence[Any], guests: Sequence[Any]) -> Table:
        game, chosen = rows[0], options.loads(rows[0].options)
        ending = None if game.ending in (None, set_aside.SET_ASIDE) else Ending(game.ending)
        invited = tuple(Guest(*row) for row in guests)
        stage: Lobby | Play = Lobby.read(game, ending, invited)
        if game.record is not None:
            totals, won = tuple(row.total for row in rows), tuple(row.rounds_won for row in rows)
            match = Match(chosen.match, totals, won, game.rounds_played, game.pot)
            stage = Play.read(game, ending, invited, match, self._round(game))
        if game.seat is None or (isinstance(stage, Play) and stage.round.players != len(rows)):
            raise ValueError("seats are missing")
        plain = ("id", "version", "slot", "host_id", "invite_only", "due_at", "clock_from")
        return Table(
            OCCASIONS[game.kind].read(game),
            Place.read(game),
            stage,
            chosen,
            tuple(map(_seat, rows)),
            first_game=game.series,
            **{name: getattr(game, name) for name in plain},
        )


def _details(table: Table) -> tuple[object, ...]:
    """What is stored outside the game's own row, or has listeners."""
    return table.seats, table.guests, table.ending, table.round and table.play.match


async def _write_details(change: Transaction, old: Table, new: Table) -> Table:
    connection = change.connection
    for seat in new.seats:
        if seat.user_id is not None and old.find(seat.user_id) is None:
            # A latecomer has just been admitted. Refusing them now would hold up everyone's next round.
            await _take_seat(connection, new, seat.user_id, seat.name or "", admitted=seat.arrival is not None)
    for user_id in _new_latecomers(old, new):
        await admit(connection, new, user_id)
        await alerts.note_heeded(connection, new.place.guild_id, user_id)
    if not new.occasion.is_game and new.ending and old.seats:  # nothing reads a finished puzzle's scores
        await games.close_seats(connection, new.id)
    else:
        await games.replace_seats(connection, new.id, [_seat_values(new, at) for at in range(len(new.seats))])
    if new.guests != old.guests:
        await games.replace_guests(connection, new.id, new.guests)
    if not old.seats:
        await change.record(Opened(new))
    elif old.in_lobby and not new.in_lobby:
        await _lobby_is_over(connection, old, new, change.now)
    if new.round and new.play.match.rounds_played > (old.play.match.rounds_played if old.round else 0):
        if new.occasion.is_game:
            await games.add_round(connection, new.id, new.play.round_number, write_record(new.round), change.now)
        await change.record(RoundWon(new))
    if new.ending:
        await change.record(Ended(new) if new.round else LobbyClosed(new))
        if new.round and new.occasion.counts == "results":
            new = _with_results(new, await games.results_of(connection, new.id))
    change.events.append(TableChanged(new))
    return new


def _people(table: Table) -> set[int]:
    return {seat.user_id for seat in table.seats if seat.user_id is not None}


def _new_latecomers(old: Table, new: Table) -> set[int]:
    return {one.user_id for one in new.latecomers} - {one.user_id for one in old.latecomers}


async def _lobby_is_over(connection: Connection, lobby: Table, table: Table, now: float) -> None:
    if table.round:  # people who have played together since may invite each other again, whatever went before
        await invitations.forget_among(connection, _people(table))
        await games.note_last_table(connection, table.place.channel_id, table.id)
    elif table.ending is Ending.NEVER_DEALT and lobby.host_id and now < (lobby.due_at or 0):
        invited = [guest.user_id for guest in lobby.guests]
        await invitations.withdraw(connection, lobby.host_id, invited, now + limits.UNANSWERED)


async def admit(connection: Connection, table: Table, user_id: int) -> None:
    """Raise Refused if a person may not join another game."""
    playing = sum(game.is_game and not game.quit for game in await games.open_for(connection, user_id))
    if playing >= limits.OPEN_GAMES and table.occasion.is_game:
        raise Refused("too_many_games", limit=limits.OPEN_GAMES)
    if not table.occasion.personal and await marks.has(connection, table.place.guild_id, user_id, marks.BARRED):
        raise Refused("barred")


async def _take_seat(connection: Connection, table: Table, user_id: int, name: str, *, admitted: bool) -> None:
    # One entrant's limit or bar must not stop a tournament's table from being dealt.
    if not (admitted or table.occasion.tournament_id):
        await admit(connection, table, user_id)
    if not table.occasion.personal:
        await alerts.note_heeded(connection, table.place.guild_id, user_id)
    await people.add_name(connection, table.place.guild_id, user_id, name)
    await marks.put(connection, table.place.guild_id, user_id, marks.LEFT, False)


def _require_known(rows: Sequence[Any]) -> None:
    """Refuse an unknown option, kind, ending or CPU as a newer release's, so that it is not taken for damage."""
    game, endings = rows[0], [*Ending, set_aside.SET_ASIDE]
    names: list[tuple[str | None, Sequence[str]]] = [
        (game.kind, [*OCCASIONS]),
        (game.ending, endings),
        *((row.level, [*Level]) for row in rows),
        *((row.rival, [*RIVALS]) for row in rows),
    ]
    if not options.known(game.options) or any(name and name not in known for name, known in names):
        raise Unreadable("newer_release")


async def _recovered(connection: Connection, table: Table) -> Table:
    scored, stopped = await pauses.signs_of_an_ending(connection, table.id, table.place.guild_id)
    return set_aside.recovered(table, scored=scored, stopped=stopped)


def _seat(row: Any) -> Seat:
    return Seat(
        name=row.name,
        level=Level(row.level) if row.level else None,
        rival=RIVALS[row.rival] if row.rival else None,
        preferences=preferences.loads(row.choices),
        report=Report(**json.loads(row.report)) if row.report else None,
        arrival=Arrival(**json.loads(row.arrival)) if row.arrival else None,
        **{name: getattr(row, name) for name in _PLAIN_SEAT},
    )


def _with_results(table: Table, results: Sequence[Any]) -> Table:
    if any(row.void for row in results):
        return table.with_stage(voided=True)
    for row in results:
        if (index := table.find(row.user_id)) is not None:
            rating = None if row.rating is None else RatingChange(row.rating, row.rating_change, row.provisional)
            win = Win(row.win_number, row.level_wins) if row.win_number else None
            table = table.with_seat(index, rating=rating, rating_note=rating and row.rating_note, win=win)
    return table


def _seat_values(table: Table, index: int) -> dict[str, Any]:
    seat = table.seats[index]
    return {
        **{name: getattr(seat, name) for name in _PLAIN_SEAT},
        "seat": index,
        "level": seat.level.value if seat.level else None,
        "rival": seat.rival.name if seat.rival else None,
        "report": json.dumps(seat.report._asdict()) if seat.report else None,
        "arrival": json.dumps(seat.arrival._asdict()) if seat.arrival else None,
        "open": table.ending is None,
        "total": table.play.match.totals[index] if table.round else 0,
        "rounds_won": table.play.match.rounds_won[index] if table.round else 0,
    }
