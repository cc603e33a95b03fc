"""A tournament's steps, in their order. Each is worked out from the database, so any of them is safe to repeat."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Final, Protocol

from cachetools import TTLCache

from bot.errors import Refused
from bot.tables import leaving
from bot.tables.service import TableService
from bot.tables.table import Table
from bot.tournaments import transitions
from bot.tournaments.formats import FORMATS
from bot.tournaments.service import Tournaments
from bot.tournaments.tournament import Bout, State, Tournament
from db import tournaments
from db.tables import pauses

#: The fewest seconds between redraws of a notice, since a channel takes about one edit a second for all its messages.
_REDRAW_AFTER: Final = 3
#: Seconds between looks at a live tournament, since another process, such as `fantan erase`, can change it.
_LOOK_EVERY: Final = 600


class Announcer(Protocol):
    """What a tournament needs from Discord. A method raises if its call should be tried again."""

    async def departed(self, tournament: Tournament, people: Sequence[int]) -> set[int]: ...

    async def show_notice(self, tournament: Tournament) -> int | None:
        """Edit or post the notice. Returns its message id."""

    async def remind(self, tournament: Tournament) -> None: ...

    async def summon(self, tournament: Tournament, bouts: Sequence[Bout]) -> int:
        """Ping the people who are to play these bouts. Returns the message's id, or 0 if none could be made."""

    async def open_thread(self, tournament: Tournament, bout: Bout, summons_id: int) -> int:
        """Returns the id of the channel in which a table is to play."""

    async def name_winners(self, tournament: Tournament) -> None: ...


class Director:
    def __init__(self, tables: TableService, service: Tournaments, announcer: Announcer) -> None:
        self._tables = tables
        self._database = tables.database
        self._service = service
        self._announcer = announcer
        self._just_drawn = TTLCache[int, bool](10_000, _REDRAW_AFTER, tables.now)

    async def run(self, tournament_id: int) -> float | None:
        """Do all that is due. Returns the seconds until the next look, or None once the tournament is over."""
        tournament = await self._service.get(tournament_id)
        if not tournament.over:  # someone who is barred plays out the game that they are in, but cannot then win
            playing = _people_in(tournament, [bout for bout in tournament.bouts if not bout.done])
            tournament = await self._service.leave_out(tournament, set(tournament.people).difference(playing))
        if transitions.advance(tournament) != tournament:
            tournament = (await self._service.change(tournament_id, transitions.advance)).state
        await self._close_games(tournament)
        too_soon = tournament.posted.stale and not tournament.over and tournament.id in self._just_drawn
        try:
            if tournament.posted.stale and not too_soon:
                await self._show(tournament)
        finally:  # a notice that Discord refuses holds up nothing else
            await self._name_winners(tournament)
            await self._call_players(tournament)
        until_reminder = (tournament.remind_at or 0) - self._tables.now()
        waits = (
            _LOOK_EVERY,
            until_reminder if until_reminder > 0 else math.inf,
            _REDRAW_AFTER if too_soon else math.inf,
        )
        return None if tournament.over else min(waits)

    async def abandon(self, tournament_id: int) -> None:
        """Call off a tournament whose channel is gone, and owe that channel nothing more."""
        tournament = (await self._service.change(tournament_id, transitions.call_off)).state
        await self._note(tournament, stale=False, announced=True)
        await self._close_games(tournament)

    async def _show(self, tournament: Tournament) -> None:
        if (notice_id := await self._announcer.show_notice(tournament)) != tournament.posted.notice_id:
            await self._note(tournament, notice_id=notice_id)
        self._just_drawn[tournament.id] = True
        await self._database.commit(tournaments.mark_shown, tournament.id, tournament.version)

    async def _name_winners(self, tournament: Tournament) -> None:
        if tournament.state is State.FINISHED and not tournament.posted.announced:
            await self._announcer.name_winners(tournament)
            await self._note(tournament, announced=True)

    async def _call_players(self, tournament: Tournament) -> None:
        if (tournament.remind_at or math.inf) <= (now := self._tables.now()):
            tournament = await self._still_welcome(tournament, tournament.people)
            if tournament.active and now < (tournament.due_at or 0):
                await self._announcer.remind(tournament)
            await self._note(tournament, reminded=True)
        if tournament.state is not State.RUNNING:
            return
        if FORMATS[tournament.terms.format].seats_people:
            # One table at a time, each waiting for Discord, so that no clock starts long before its board shows.
            for bouts in await self._undealt(tournament):
                tournament = await self._still_welcome(tournament, _people_in(tournament, bouts))
                await self._deal(tournament, bouts)
        elif all(bout.summons_id is None for bout in tournament.bouts):
            await self._summon(await self._still_welcome(tournament, tournament.people), tournament.bouts)

    async def _still_welcome(self, tournament: Tournament, people: Sequence[int]) -> Tournament:
        """Before people are pinged, take out any of them who are barred or have left the server."""
        return await self._service.leave_out(tournament, people, await self._announcer.departed(tournament, people))

    async def _undealt(self, tournament: Tournament) -> list[list[Bout]]:
        """The bouts of this leg, grouped by table, for the tables that are seated but have no game yet."""
        dealt = {
            game.table_number
            for game in await self._database.fetch(tournaments.games_of, tournament.id, tournament.leg)
        }
        waiting = [bout for bout in tournament.bouts if not bout.done and bout.table_number not in dealt]
        waiting.sort(key=lambda bout: (bout.table_number, bout.seat))
        return [list(bouts) for _, bouts in groupby(waiting, lambda bout: bout.table_number)]

    async def _summon(self, tournament: Tournament, bouts: Sequence[Bout]) -> int:
        if (summons_id := bouts[0].summons_id) is None:
            summons_id = await self._announcer.summon(tournament, bouts)
            await self._database.commit(
                tournaments.note_summons, tournament.id, bouts[0].leg, bouts[0].table_number, summons_id
            )
        return summons_id

    async def _deal(self, tournament: Tournament, bouts: Sequence[Bout]) -> None:
        table, first = FORMATS[tournament.terms.format].game(tournament, bouts), bouts[0]
        if not any(seat.user_id for seat in table.seats):  # all who were to sit there have gone
            empty = partial(Tournament.at_table, leg=first.leg, table_number=first.table_number, done=True)
            await self._service.change(tournament.id, empty)
            return
        channel_id = await self._announcer.open_thread(tournament, first, await self._summon(tournament, bouts))
        # Anyone who ended the last leg away starts away, so a CPU plays for them until they open their hand.
        absent = (
            await self._database.fetch(tournaments.away_in, tournament.id, tournament.leg - 1)
            if tournament.leg > 1
            else ()
        )
        seats = tuple(replace(seat, away=seat.user_id in absent) for seat in table.seats)
        table = replace(table, seats=seats) if any(seat.present for seat in seats) else table
        await self._tables.create(table.with_place(channel_id=channel_id))

    async def _close_games(self, tournament: Tournament) -> None:
        """Stop the games of a tournament that is over, and give a stand-in the seat of anyone who is out of it."""
        active = tournament.people

        def close(table: Table) -> Table:
            if tournament.over:
                return leaving.annul(table) if tournament.state is State.CANCELLED else leaving.stop(table)
            for index, seat in enumerate(table.seats):
                if seat.user_id and seat.user_id not in active and not (table.ending or (seat.away and seat.quit)):
                    table = leaving.hand_over(table, index, quit_=True)
            return table

        if tournament.over or len(tournament.active) < len(tournament.entries):
            for game in await self._database.fetch(tournaments.games_of, tournament.id):
                if game.ending is None:
                    with suppress(Refused):
                        await self._tables.change(game.id, close)
                    if tournament.over:
                        await self._database.commit(pauses.stop, game.id)

    async def _note(self, tournament: Tournament, **values: object) -> None:
        """Record what has reached Discord. That is no change to the tournament itself, so its version stays."""
        await self._database.commit(tournaments.change, tournament.id, **values)


def _people_in(tournament: Tournament, bouts: Sequence[Bout]) -> list[int]:
    """The user ids of those who have these bouts, and are still in."""
    numbers = {bout.entry for bout in bouts}
    return [one.user_id for one in tournament.active if one.user_id and one.number in numbers]
