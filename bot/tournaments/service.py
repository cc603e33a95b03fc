"""Committing changes to tournaments, and finding the game that an entrant is to play."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Final

from bot.errors import AlreadyOpen, Refused
from bot.events import Committed, Question
from bot.tables.clock import Deadline, Rule
from bot.tables.occasions import Fixture
from bot.tables.service import TableService, already_open
from bot.tables.table import Caller, Table
from bot.tournaments import store, transitions
from bot.tournaments.events import TournamentChanged
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import MOST_ENTRANTS, State, Tournament
from db import tournaments
from db.community import people
from db.errors import Duplicate
from db.shards import Shards

#: Seconds after a tournament's end for which its last messages are still worth sending.
_WORTH_TELLING: Final = 24 * 3600

Action = Callable[[Tournament], Tournament | Question]


class Tournaments:
    def __init__(self, tables: TableService, shards: Shards) -> None:
        self._tables = tables
        self._database = tables.database
        self._shards = shards

    async def leave_out(
        self, tournament: Tournament, among: Collection[int], departed: Collection[int] = ()
    ) -> Tournament:
        """Take out those of the people `among` who are barred, and the `departed`."""
        action = partial(transitions.leave_out, among=among, departed=departed)
        return tournament if action(tournament) == tournament else (await self.change(tournament.id, action)).state

    async def create(self, tournament: Tournament) -> Tournament:
        """Store a new tournament, whose caller then calls `posted`. Raises AlreadyOpen if its channel has one."""
        try:
            async with self._tables.events.transaction() as change:
                if tournament.organiser_id:
                    await people.lock(change.connection, tournament.organiser_id)
                await store.require_free(change.connection, tournament.place.channel_id)
                return await store.create(change, tournament)
        except Duplicate as clash:
            holders = await self._database.fetch(tournaments.live_in, "channel_id", tournament.place.channel_id)
            raise already_open(holders[0] if holders else None, clash) from None

    async def get(self, tournament_id: int, caller: Caller | None = None) -> Tournament:
        return _open_to(caller, await self._database.fetch(store.load, tournament_id))

    async def change(self, tournament_id: int, action: Action, caller: Caller | None = None) -> Committed[Tournament]:
        async with self._tables.events.transaction() as change:
            if caller:
                await people.lock(change.connection, caller.id)
            old = _open_to(caller, await store.load(change.connection, tournament_id, lock=True))
            if isinstance(new := action(old), Question):
                return Committed(old, question=new)
            return Committed(old if new == old else await store.save(change, old, new, caller), tuple(change.events))

    async def unattended(self) -> Sequence[int]:
        """The ids of this process's tournaments that are not over, or whose end has yet to be shown."""
        return await self._database.fetch(tournaments.unattended, self._shards, self._tables.now() - _WORTH_TELLING)

    async def live_in(self, place: str, place_id: int) -> Sequence[int]:
        return await self._database.fetch(tournaments.live_in, place, place_id)

    async def posted(self, tournament: Tournament, notice_id: int | None) -> None:
        """Record that a new tournament's notice was the answer to its command. With None, it must still be posted."""
        try:
            if notice_id:
                await self._database.commit(tournaments.change, tournament.id, notice_id=notice_id)
                await self._database.commit(tournaments.mark_shown, tournament.id, tournament.version)
        finally:
            self._tables.events.announce(TournamentChanged(tournament.id))

    async def apply_rule(self, tournament_id: int, rule: Rule) -> None:
        def ruled(tournament: Tournament) -> Tournament:
            if tournament.due_at is None:
                return tournament
            as_announced = tournament.will_start and tournament.clock_from == tournament.created_at
            if deadline := rule(Deadline(tournament.due_at, tournament.clock_from, appointment=as_announced)):
                return replace(tournament, due_at=deadline.due_at, clock_from=deadline.clock_from)
            return transitions.move_on(tournament, self._tables.now())

        await self.change(tournament_id, ruled)

    async def move_tables_from(self, thread_id: int) -> None:
        """Carry on a deleted thread's tables in their tournament's channel, so that deleting it decides nothing."""
        for table in await self._tables.games_in(thread_id, MOST_ENTRANTS):
            if table.occasion.tournament_id:
                home = (await self.get(table.occasion.tournament_id)).place.channel_id
                await self._tables.change(table.id, partial(Table.with_place, channel_id=home))

    async def require_still_in(self, table: Table, caller: Caller) -> None:
        if table.occasion.tournament_id and caller.id not in (await self.get(table.occasion.tournament_id)).people:
            raise Refused("not_entered")

    async def has_more_for(self, table: Table, user_id: int) -> bool:
        """Whether a finished game's tournament, if it has one, may have another game for a person."""
        if not table.occasion.tournament_id:
            return False
        tournament = await self.get(table.occasion.tournament_id)
        to_come = tournament.next_bout(user_id) or (table.occasion.has_board and tournament.leg < tournament.terms.legs)
        return bool(to_come) and not tournament.over and user_id in tournament.people

    async def game_at(self, fixture: Fixture) -> Table | None:
        games = await self._database.fetch(tournaments.games_of, fixture.tournament_id, fixture.leg)
        found = [game.id for game in games if game.table_number == fixture.table_number]
        return await self._tables.get(found[0]) if found else None

    async def next_game(self, tournament: Tournament, caller: Caller) -> Table:
        """The game that the caller is to play now. In a duplicate tournament it is dealt here if need be."""
        tournament.require_live()
        form = FORMATS[tournament.terms.format]
        if caller.id not in tournament.people:
            raise Refused("not_entered")
        if tournament.state is State.OPEN:
            raise Refused("tournament_not_begun")
        if (bout := tournament.next_bout(caller.id)) is None:
            raise Refused("tables_still_playing" if form.seats_people else "deals_all_played")
        if table := await self.game_at(Fixture(tournament.id, bout.leg, bout.table_number)):
            return table
        if form.seats_people:
            raise Refused("table_not_ready")
        if await self.leave_out(tournament, [caller.id]) != tournament:
            raise Refused("barred")
        try:
            return await self._tables.create(form.game(tournament, [bout]).with_place(channel_id=caller.channel_id))
        except AlreadyOpen as race:
            return await self._tables.get(race.game_id, caller)


def _open_to(caller: Caller | None, tournament: Tournament) -> Tournament:
    if caller and caller.guild_id != tournament.place.guild_id:
        raise Refused("no_such_tournament")
    return tournament
