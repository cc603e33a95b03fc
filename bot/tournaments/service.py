"""Committing changes to tournaments, and dealing and closing their games. Every step is safe to repeat."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby

from bot.errors import AlreadyOpen, Refused
from bot.tables import leaving
from bot.tables.clock import Clock, Deadline, Rule
from bot.tables.service import TableService, already_open
from bot.tables.table import Caller, Fixture, Table
from bot.tournaments import store, transitions
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import Bout, State, Tournament
from db import tournaments
from db.community import marks, people
from db.errors import Duplicate
from db.shards import Shards


class Tournaments:
    def __init__(self, tables: TableService, clock: Clock, shards: Shards) -> None:
        self._tables = tables
        self._database = tables.database
        self._clock = clock
        self._shards = shards
        #: Called with the id of each tournament that may have something to do.
        self.watchers: list[Callable[[int], None]] = []
        tables.watchers.append(self._game_changed)
        clock.kinds["tournaments"] = self._apply_rule

    def _game_changed(self, table: Table) -> None:
        if table.fixture and table.ending:
            self._announce(table.fixture.tournament_id)

    def person_erased(self, event_ids: Sequence[int]) -> None:
        for event_id in event_ids:
            self._announce(event_id)

    async def look_again(self, guild_id: int) -> None:
        """Have a server's tournaments checked, after something that concerns them has changed."""
        for event_id in await self.live_in("guild_id", guild_id):
            self._announce(event_id)

    async def leave_out(self, event: Tournament, among: Collection[int], departed: Collection[int] = ()) -> Tournament:
        """Take out those of the people `among` who are barred, and the `departed`."""
        async with self._database.read() as connection:
            barred = (await connection.scalars(marks.marked(event.guild_id, [marks.BARRED]))).all()
        out = {*departed, *set(among).intersection(barred)}
        return await self.change(event.id, partial(transitions.leave_out, user_ids=out)) if out else event

    async def entered_by(self, user_id: int) -> Sequence[int]:
        return await self._database.fetch(tournaments.live_with, user_id)

    def _announce(self, event_id: int) -> None:
        for watcher in self.watchers:
            watcher(event_id)

    async def create(self, event: Tournament) -> Tournament:
        """Store a new tournament. Raises AlreadyOpen if its channel has one that is not over."""
        now = self._tables.now()
        try:
            async with self._database.write() as connection:
                if event.organiser_id:
                    await people.lock(connection, event.organiser_id)
                event = await store.create(connection, replace(event, clock_from=now, created_at=now), now)
        except Duplicate as clash:
            holders = await self._database.fetch(tournaments.live_in, "channel_id", event.channel_id)
            raise already_open(holders[0] if holders else None, clash) from None
        self._clock.note_deadline(event.due_at)
        return event

    async def get(self, event_id: int, caller: Caller | None = None) -> Tournament:
        return _open_to(caller, await self._database.fetch(store.load, event_id))

    async def change(
        self, event_id: int, action: Callable[[Tournament], Tournament], caller: Caller | None = None
    ) -> Tournament:
        async with self._database.write() as connection:
            if caller:
                await people.lock(connection, caller.id)
            old = _open_to(caller, await store.load(connection, event_id, lock=True))
            if (new := action(old)) == old:
                return old
            new = await store.save(connection, old, new, self._tables.now())
        self._clock.note_deadline(new.due_at)
        self._announce(event_id)
        return new

    async def unattended(self) -> Sequence[int]:
        """The ids of this process's tournaments that are not over, or whose notice does not show the end yet."""
        return await self._database.fetch(tournaments.unattended, self._shards)

    async def live_in(self, place: str, place_id: int) -> Sequence[int]:
        return await self._database.fetch(tournaments.live_in, place, place_id)

    async def mark_shown(self, event: Tournament) -> None:
        await self._database.commit(tournaments.mark_shown, event.id, event.version)

    async def posted(self, event: Tournament, notice_id: int | None) -> None:
        """Record the message id of a new tournament's notice. With None, the notice must still be posted."""
        if notice_id:
            await self.change(event.id, lambda latest: replace(latest, notice_id=notice_id))
        self._announce(event.id)

    async def advance(self, event_id: int) -> Tournament:
        """Seat the next round, or finish, if this round's games have ended. Deadlines are left to `Clock`."""
        event = await self.get(event_id)
        return event if transitions.advance(event) == event else await self.change(event_id, transitions.advance)

    async def _apply_rule(self, event_id: int, rule: Rule) -> None:
        def ruled(event: Tournament) -> Tournament:
            if event.due_at is None:
                return event
            as_announced = event.will_start and event.clock_from == event.created_at
            if deadline := rule(Deadline(event.due_at, event.clock_from, appointment=as_announced)):
                return replace(event, due_at=deadline.due_at, clock_from=deadline.clock_from)
            return transitions.move_on(event, self._tables.now())

        await self.change(event_id, ruled)

    async def undealt(self, event: Tournament) -> list[list[Bout]]:
        """The bouts of this round, grouped by table, for the tables that are seated but have no game yet."""
        if event.state is not State.RUNNING or not FORMATS[event.format].seats_people:
            return []
        dealt = {game.table_number for game in await self._database.fetch(tournaments.games_of, event.id, event.stage)}
        waiting = [bout for bout in event.bouts if not bout.done and bout.table_number not in dealt]
        waiting.sort(key=lambda bout: (bout.table_number, bout.seat))
        return [list(bouts) for _, bouts in groupby(waiting, lambda bout: bout.table_number)]

    async def deal(self, event: Tournament, bouts: Sequence[Bout], channel_id: int) -> Table | None:
        """Deal one table, unless all who were to sit there have gone."""
        table = replace(FORMATS[event.format].game(event, bouts), channel_id=channel_id)
        if any(seat.user_id for seat in table.seats):
            return await self._tables.create(await self._with_absentees_away(event, table))
        await self.change(event.id, lambda latest: latest.at_table(bouts[0].stage, bouts[0].table_number, done=True))
        return None

    async def _with_absentees_away(self, event: Tournament, table: Table) -> Table:
        """Start as away anyone who ended the last round away, so a CPU plays for them until they open their hand."""
        absent = await self._database.fetch(tournaments.away_in, event.id, event.stage - 1)
        marked = replace(table, seats=tuple(replace(seat, away=seat.user_id in absent) for seat in table.seats))
        return marked if any(seat.present for seat in marked.seats) else table

    async def require_still_in(self, table: Table, caller: Caller) -> None:
        if table.fixture and caller.id not in [
            one.user_id for one in (await self.get(table.fixture.tournament_id)).active
        ]:
            raise Refused("not_entered")

    async def close_games(self, event: Tournament) -> list[Table]:
        """Stop the games of a tournament that is over, and give a stand-in the seat of anyone who is out of it."""
        found = await self._database.fetch(tournaments.games_of, event.id)
        active, changed = {entry.user_id for entry in event.active}, []

        def close(table: Table) -> Table:
            if event.over:
                return leaving.annul(table) if event.state is State.CANCELLED else leaving.stop(table)
            for index, seat in enumerate(table.seats):
                if seat.user_id and seat.user_id not in active and not (table.ending or (seat.away and seat.quit)):
                    table = leaving.hand_over(table, index, quit_=True)
            return table

        for game in found:
            if game.ending is None and (event.over or len(active) < len(event.entries)):
                with suppress(Refused):
                    changed.append(await self._tables.change(game.id, close))
        return changed

    async def game_at(self, fixture: Fixture) -> Table | None:
        games = await self._database.fetch(tournaments.games_of, fixture.tournament_id, fixture.stage)
        found = await self._tables.readable([game.id for game in games if game.table_number == fixture.table_number])
        return found[0] if found else None

    async def next_game(self, event: Tournament, caller: Caller) -> Table:
        """The game that the caller is to play now. In a duplicate tournament it is dealt here if need be."""
        event.require_live()
        entry, form = event.entry_of(caller.id), FORMATS[event.format]
        if entry is None or not entry.active:
            raise Refused("not_entered")
        if event.state is State.OPEN:
            raise Refused("tournament_not_begun")
        bout = next((bout for bout in event.bouts if bout.entry == entry.number and not bout.done), None)
        if bout is None:
            raise Refused("tables_still_playing" if form.seats_people else "deals_all_played")
        if table := await self.game_at(Fixture(event.id, bout.stage, bout.table_number)):
            return table
        if form.seats_people:
            raise Refused("table_not_ready")
        if await self.leave_out(event, [caller.id]) != event:
            raise Refused("barred")
        try:
            return await self._tables.create(replace(form.game(event, [bout]), channel_id=caller.channel_id))
        except AlreadyOpen as race:
            return await self._tables.get(race.game_id, caller)


def _open_to(caller: Caller | None, event: Tournament) -> Tournament:
    if caller and caller.guild_id != event.guild_id:
        raise Refused("no_such_tournament")
    return event
