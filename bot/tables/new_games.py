"""The ways a game begins.

A *slot* is a name that only one open game may hold. The database enforces it, so racing commands open one game.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

from bot.cpu.daily import daily_deal, difficulty_of
from bot.cpu.levels import Level
from bot.cpu.pool import require_expert
from bot.days import day_of
from bot.errors import AlreadyOpen, Refused
from bot.game.match import Match
from bot.game.rules import Value
from bot.tables import latecomers, leaving, lobby, play, rematches, running_score
from bot.tables.occasions import Challenge, Daily, DailyDeal, DailyPractice, Hosted, Occasion, Private, Solo
from bot.tables.options import Options
from bot.tables.service import TableService
from bot.tables.setups import Setups, SoloSetup, same_again
from bot.tables.stages import Guest, Lobby, Play
from bot.tables.store import Overtaken
from bot.tables.table import DIRECT_MESSAGES, LOBBY_WAIT, Caller, Seat, Table
from db.community import people
from db.tables import daily, games, pauses, running_scores


class NewGames:
    def __init__(
        self, tables: TableService, setups: Setups, require_public_games: Callable[[Caller], Awaitable[None]]
    ) -> None:
        self._tables = tables
        self._setups = setups
        self._require_public_games = require_public_games
        #: Choosing a day's deal takes a search thread for a second or two, and must leave the other free.
        self._choosing = asyncio.Lock()

    async def require_rivals(self, wanted: SoloSetup) -> None:
        """Raise Refused if the CPUs that were asked for cannot play now."""
        if wanted.first_rival.needs_expert:
            await self._tables.expert_pool.require_compiled()

    async def begin_solo(self, caller: Caller, wanted: SoloSetup) -> Table:
        await self.require_rivals(wanted)
        occasion, slot = Private() if wanted.private else Solo(), f"solo {caller.channel_id} {caller.id}"
        table = _new(occasion, caller, [wanted.level] * wanted.cpus, wanted.options, slot)
        return await self.create(lobby.begin(table.with_seat(1, rival=wanted.rival), dealer=wanted.cpus))

    async def host(
        self,
        caller: Caller,
        changes: Mapping[str, Value],
        *,
        threaded: bool = False,
        guests: Sequence[Guest] = (),
        invite_only: bool = False,
    ) -> Table:
        table = _new(Hosted(), caller, [], await self._setups.together(caller, changes), None).with_stage(
            guests=tuple(sorted(guests)),
            previous=await self._tables.database.fetch(games.last_table_in, caller.channel_id),
            teams_optional="teams" not in changes,
        )
        return await self._gather(caller, replace(table.with_place(threaded=threaded), invite_only=invite_only))

    async def challenge(self, caller: Caller, rival: Guest | None, changes: Mapping[str, Value]) -> Table:
        """Open a game for two, which is dealt as soon as `rival` accepts. With no `rival`, anyone may accept."""
        options = await self._setups.together(caller, changes, 2)
        table = _new(Challenge(), caller, [], options, _challenge_slot(caller, rival))
        return await self._gather(
            caller, replace(table.with_stage(guests=(rival,)), invite_only=True) if rival else table
        )

    async def open_challenge(self, caller: Caller, rival: Guest | None) -> int | None:
        return await self._holder(_challenge_slot(caller, rival))

    async def open_rematch(self, old: Table) -> int | None:
        return await self._holder(rematches.slot(old))

    async def _holder(self, slot: str) -> int | None:
        """The open game that holds a slot. One that is paused gives its slot up, so that people can play on."""
        holder = await self._tables.database.fetch(games.in_slot, slot)
        if holder is None or await self._tables.readable([holder]):
            return holder
        await self._tables.database.commit(pauses.free_slot, holder)
        return None

    async def finished(self, game_id: int, caller: Caller) -> Table:
        """Load a finished game that the caller played and can rematch, or raise Refused."""
        old = await self._tables.get(game_id, caller)
        old.seat_of(caller)
        if old.ending is None or old.round is None or not old.occasion.offers_rematch:
            raise Refused("not_over")
        return old

    async def rematch(self, game_id: int, caller: Caller) -> Table:
        """Open a game with the same rules, CPUs and seats. Only one is open at a time, whoever asks and when."""
        old = await self.finished(game_id, caller)
        if old.occasion.personal:
            return await self.begin_solo(caller, same_again(old))
        latest_id = await self._tables.database.fetch(games.latest_rematch, old.first_game or old.id)
        latest = await self._tables.readable([latest_id])
        if any(seat.level is Level.EXPERT for seat in old.seats):
            require_expert()
        now, database = self._tables.now(), self._tables.database
        dealt_in = await database.fetch(latecomers.still_coming, old, now) if now < old.clock_from + LOBBY_WAIT else []
        try:
            table = await self._gather(caller, rematches.following(old, latest[0] if latest else old, caller, dealt_in))
        except Overtaken:  # a player was erased meanwhile, so read the old game again
            return await self.rematch(game_id, caller)
        if old.latecomers:  # they queued for one rematch
            await database.commit(games.remove_guests, old.id, [guest.user_id for guest in old.latecomers])
        return table

    async def leave_queue(self, game_id: int, caller: Caller) -> Table:
        """Stop waiting for a seat. A finished game cannot be changed, but its queue for the rematch can."""
        table = (await self._tables.change(game_id, lambda one: latecomers.withdraw(one, caller.id), caller)).state
        if table.ending:
            await self._tables.database.commit(games.remove_guests, game_id, [caller.id])
        return table

    async def ask_for_fresh_start(self, game_id: int, caller: Caller) -> Table:
        """Agree that the running score ends with this game. It does once all its people have."""
        table = await self.finished(game_id, caller)
        async with self._tables.events.transaction() as change:
            await people.lock(change.connection, caller.id)
            await running_scores.ask_for_fresh_start(change.connection, game_id, caller.id)
            await running_score.revise(change, game_id, itself=True)
        return table

    async def create_instead(self, table: Table) -> Table:
        """Create a game, first stopping any open game that holds its slot, such as an earlier practice."""
        try:
            return await self.create(table)
        except AlreadyOpen as earlier:
            with suppress(Refused):
                await self._tables.change(earlier.game_id, leaving.stop)
            return await self.create(table)

    async def daily(self, caller: Caller) -> Table:
        """The caller's attempt at today's deal that is in progress, or else their first, created if need be."""
        today = day_of(self._tables.now())
        async with self._tables.database.read() as connection:
            tried = await daily.attempt(connection, caller.id, today.toordinal())
            in_play = await games.in_slot(connection, _daily_slot(today, caller))
        if tried and (tried.game_id == in_play or not in_play):
            first = await self._tables.get(tried.game_id)  # if it is paused, it must not be replaced by a practice
            if not in_play:
                return first
        return await self._daily(caller, DailyPractice if tried else Daily, today)

    async def practise_daily(self, caller: Caller, day: date) -> Table:
        """Another go at a day's deal that the caller has tried."""
        if await self._tables.database.fetch(daily.attempt, caller.id, day.toordinal()) is None:
            raise Refused("nothing_to_practise")
        return await self._daily(caller, DailyPractice, day)

    async def difficulty(self, day: date) -> str | None:
        """The name of the difficulty of a day's deal. A day that was begun on an older release has none."""
        begun = await self._earlier_attempt(day)
        return begun.occasion.details()["difficulty"] if begun else difficulty_of(day).name

    async def _earlier_attempt(self, day: date) -> Table | None:
        """Anyone's attempt at a day's deal. Later ones take their cards from it, however deals are chosen by then."""
        for game_id in await self._tables.database.fetch(daily.first_attempts, day.toordinal()):
            for table in await self._tables.readable([game_id]):
                return table
        return None

    async def _daily(self, caller: Caller, kind: type[DailyDeal], day: date) -> Table:
        slot = _daily_slot(day, caller)
        if (in_play := await self._holder(slot)) is None:
            await self._tables.expert_pool.require_compiled()
            if begun := await self._earlier_attempt(day):
                round_, occasion = begun.play.round.before(0), kind(**begun.occasion.details())
            else:
                async with self._choosing:
                    round_ = await self._tables.expert_pool.search(daily_deal, day)
                occasion = kind(day, difficulty_of(day).name)
            options = Options(board=(await self._setups.defaults(caller.guild_id)).board)
            table = _new(occasion, caller, [Level.EXPERT], options, slot)
            try:
                return await self.create(replace(table, stage=Play.begin(Match.begin(options.match, 2), round_)))
            except AlreadyOpen as race:
                in_play = race.game_id
        return (await self._tables.change(in_play, lambda table: play.follow(table, caller), caller)).state

    async def unfinished_dailies(self, caller: Caller, today: Table) -> list[date]:
        """The days of the caller's first attempts that are still open, other than the one in `today`."""
        rows = await self._tables.database.fetch(games.open_for, caller.id)
        return [date.fromordinal(row.day) for row in rows if row.day and not row.practice and row.id != today.id]

    async def _gather(self, caller: Caller, table: Table) -> Table:
        if caller.guild_id == DIRECT_MESSAGES:
            raise Refused("needs_people")
        await self._require_public_games(caller)
        return await self.create(replace(table, host_id=caller.id))

    async def create(self, table: Table) -> Table:
        """As `TableService.create`, but a paused game gives up its slot."""
        try:
            return await self._tables.create(table)
        except AlreadyOpen:
            if await self._holder(table.slot or ""):
                raise
            return await self._tables.create(table)


def _challenge_slot(caller: Caller, rival: Guest | None) -> str:
    """The slot is the same whichever of two people challenges, so challenging each other makes one game."""
    return f"challenge {caller.channel_id} {sorted({caller.id, rival.user_id if rival else caller.id})}"


def _daily_slot(day: date, caller: Caller) -> str:
    return f"daily {day} {caller.id}"


def _new(occasion: Occasion, caller: Caller, levels: Sequence[Level], options: Options, slot: str | None) -> Table:
    if Level.EXPERT in levels:
        require_expert()
    seats = (Seat(caller.id, caller.name), *(Seat(level=level) for level in levels))
    return Table(occasion, caller.place, Lobby(), options, seats, slot=slot)
