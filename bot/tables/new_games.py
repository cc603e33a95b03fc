"""The ways a game begins.

A *slot* is a name that only one open game may hold. The database enforces it, so racing commands open one game.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Final, NamedTuple, Protocol

from bot.cpu import expert
from bot.cpu.daily import daily_deal
from bot.cpu.levels import Level
from bot.cpu.pool import require_expert
from bot.days import day_of
from bot.errors import AlreadyOpen, Refused
from bot.game.match import Match
from bot.game.rules import TEAM_SEATS, Rules, Value
from bot.tables import leaving, lobby, play, rematches, running_score
from bot.tables.modes import Kind
from bot.tables.options import Options, usual_cpus
from bot.tables.service import TableService
from bot.tables.store import Overtaken
from bot.tables.table import DIRECT_MESSAGES, Caller, Guest, Seat, Table
from db.community import people
from db.tables import daily, games, pauses, running_scores

#: The default turn clock, in seconds, in a reply-only chat, where nobody can be pinged.
UNPINGED_CLOCK: Final = 86_400


class Solo(NamedTuple):
    """A game against CPUs, as it was asked for."""

    level: Level
    cpus: int
    options: Options
    private: bool = False


def same_again(table: Table) -> Solo:
    return Solo(table.top_level or Level.NORMAL, len(table.seats) - 1, table.options, not table.mode.has_board)


class ServerSettings(Protocol):
    """What a new game needs to know of its server. `bot.community.servers.Servers` provides it."""

    async def defaults(self, guild_id: int) -> Options: ...
    async def require_public_games(self, caller: Caller) -> None: ...


class NewGames:
    def __init__(self, tables: TableService, servers: ServerSettings) -> None:
        self._tables = tables
        self._servers = servers

    async def options_for(
        self, caller: Caller, seats: int | None, changes: Mapping[str, Value], usual_game: str | None = None
    ) -> Options:
        """The server's default options with `changes` applied, checked for `seats` players or the usual number."""
        options = await self._servers.defaults(caller.guild_id)
        if usual_game and "game" not in changes:
            # The player's usual game is dropped if they asked for a rule that it lacks.
            with suppress(Refused):
                options.changed({"game": usual_game, **changes})
                options = options.changed({"game": usual_game})
        # Drop any default (teams, or the game) that does not fit the number of seats asked for.
        if options.rules.teams and seats not in TEAM_SEATS:
            options = options.changed({"teams": False})
        if seats and seats not in options.rules.rulebook.seats:
            options = options.changed({"game": Rules().game})
        options = options.under(changes)
        options.check_seats(seats or usual_cpus(options) + 1)
        return options

    async def require_rivals(self, wanted: Solo) -> None:
        """Raise Refused if the CPUs that were asked for cannot play now."""
        if wanted.level is Level.EXPERT:
            await self._tables.expert_pool.require_compiled(expert.part_for(wanted.options.rules))

    async def begin_solo(self, caller: Caller, wanted: Solo) -> Table:
        await self.require_rivals(wanted)
        kind, slot = Kind.PRIVATE if wanted.private else Kind.SOLO, f"solo {caller.channel_id} {caller.id}"
        table = _new(kind, caller, [wanted.level] * wanted.cpus, wanted.options, slot)
        return await self._create(lobby.begin(table, dealer=wanted.cpus))

    async def host(
        self,
        caller: Caller,
        changes: Mapping[str, Value],
        *,
        threaded: bool = False,
        guests: Sequence[Guest] = (),
        invite_only: bool = False,
    ) -> Table:
        options = _patient(caller, await self._servers.defaults(caller.guild_id)).under(changes)
        table = replace(
            _new(Kind.TABLE, caller, [], options, None),
            previous=await self._tables.database.fetch(games.last_table_in, caller.channel_id),
            teams_optional="teams" not in changes,
        )
        return await self._gather(
            caller, replace(table, threaded=threaded, guests=tuple(sorted(guests)), invite_only=invite_only)
        )

    async def challenge(self, caller: Caller, rival: Guest | None, changes: Mapping[str, Value]) -> Table:
        """Open a game for two, which is dealt as soon as `rival` accepts. With no `rival`, anyone may accept."""
        options = _patient(caller, await self.options_for(caller, 2, changes)).changed(changes)
        table = _new(Kind.CHALLENGE, caller, [], options, _challenge_slot(caller, rival))
        return await self._gather(caller, replace(table, guests=(rival,), invite_only=True) if rival else table)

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
        if old.ending is None or old.round is None or old.mode.sequel != "rematch":
            raise Refused("not_over")
        return old

    async def rematch(self, game_id: int, caller: Caller) -> Table:
        """Open a game with the same rules, CPUs and seats. A series has one open game, whoever asks and when."""
        old = await self.finished(game_id, caller)
        if old.mode.personal:
            return await self.begin_solo(caller, same_again(old))
        async with self._tables.database.read() as connection:
            latest = await self._tables.readable([await games.latest_in_series(connection, old.series or old.id)])
        if any(seat.level is Level.EXPERT for seat in old.seats):
            require_expert()
        table = rematches.following(old, latest[0] if latest else old, caller)
        if rematches.is_duel(old):
            pair = [seat.user_id or 0 for seat in old.seats]
            score = await self._tables.database.fetch(running_score.load, caller.guild_id, pair)
            table = rematches.with_wins(table, {user_id: line.wins for user_id, line in score.lines.items()})
        try:
            return await self._gather(caller, table)
        except Overtaken:  # a player was erased meanwhile, so read the old game again
            return await self.rematch(game_id, caller)

    async def ask_for_fresh_start(self, game_id: int, caller: Caller) -> Table:
        """Agree that the running score ends with this game. It does once all its people have."""
        await self.finished(game_id, caller)
        async with self._tables.database.write() as connection:
            await people.lock(connection, caller.id)
            await running_scores.ask_for_fresh_start(connection, game_id, caller.id)
        return await self._tables.get(game_id)

    async def create_instead(self, table: Table) -> Table:
        """Create a game, first stopping any open game that holds its slot, such as an earlier practice."""
        try:
            return await self._create(table)
        except AlreadyOpen as earlier:
            with suppress(Refused):
                await self._tables.change(earlier.game_id, leaving.stop)
            return await self._create(table)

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
        return await self._daily(caller, today, practice=tried is not None)

    async def practise_daily(self, caller: Caller, day: date) -> Table:
        """Another go at a day's deal that the caller has tried."""
        async with self._tables.database.read() as connection:
            if await daily.attempt(connection, caller.id, day.toordinal()) is None:
                raise Refused("nothing_to_practise")
        return await self._daily(caller, day, practice=True)

    async def _daily(self, caller: Caller, day: date, *, practice: bool) -> Table:
        slot = _daily_slot(day, caller)
        if (in_play := await self._holder(slot)) is None:
            round_ = await self._tables.expert_pool.search(daily_deal, day)
            options = Options(board=(await self._servers.defaults(caller.guild_id)).board)
            table, match = _new(Kind.DAILY, caller, [Level.EXPERT], options, slot), Match.begin(options.match, 2)
            try:
                return await self._create(
                    replace(table, match=match, round=round_, round_number=1, day=day, practice=practice)
                )
            except AlreadyOpen as race:
                in_play = race.game_id
        return await self._tables.change(in_play, lambda table: play.follow(table, caller), caller)

    async def _gather(self, caller: Caller, table: Table) -> Table:
        if caller.guild_id == DIRECT_MESSAGES:
            raise Refused("needs_people")
        await self._servers.require_public_games(caller)
        return await self._create(replace(table, host_id=caller.id))

    async def _create(self, table: Table) -> Table:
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


def _patient(caller: Caller, options: Options) -> Options:
    return replace(options, clock=UNPINGED_CLOCK) if caller.tokens_only else options


def _new(kind: Kind, caller: Caller, levels: Sequence[Level], options: Options, slot: str | None) -> Table:
    if Level.EXPERT in levels:
        require_expert()
    seats = (Seat(caller.id, caller.name), *(Seat(level=level) for level in levels))
    table = Table(kind, caller.guild_id, caller.channel_id, options, seats, slot=slot)
    return replace(table, tokens_only=caller.tokens_only, language=caller.language)
