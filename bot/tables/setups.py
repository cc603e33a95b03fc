"""Working out a new game's options. What was asked for comes first, then the person's wishes, then the server's."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Final, NamedTuple

from bot.cpu import expert
from bot.cpu.levels import Level
from bot.cpu.rivals import Rival, first_of
from bot.errors import Refused
from bot.game.rules import TEAM_SEATS, Rules, Value
from bot.tables import options, preferences
from bot.tables.options import Options, usual_cpus
from bot.tables.preferences import ANY, USUAL, Preferences
from bot.tables.table import Caller, Table
from db.community import people, servers
from db.storage.engine import Database

#: The default turn clock, in seconds, in a reply-only chat, where nobody can be pinged.
UNPINGED_CLOCK: Final = 86_400


class SoloSetup(NamedTuple):
    """A game against CPUs, as it was asked for."""

    level: Level
    cpus: int
    options: Options
    private: bool = False
    #: The character for the first CPU's seat, if one was chosen.
    rival: Rival | None = None

    @property
    def first_rival(self) -> Rival:
        return self.rival or first_of(self.level)

    def against(self, rival: Rival) -> "SoloSetup":
        return self._replace(level=rival.level, rival=rival)


def same_again(table: Table) -> SoloSetup:
    wanted = SoloSetup(Level.NORMAL, len(table.seats) - 1, table.options, not table.occasion.has_board)
    return wanted.against(table.top_rival) if table.top_rival else wanted


class Setups:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def solo(
        self, caller: Caller, level: Level | None, cpus: int | None, asked: Mapping[str, Value], private: bool | None
    ) -> SoloSetup:
        """An argument that is None comes from the person's preferences, or else from what suits the game."""
        wishes = preferences.loads(await self._database.fetch(people.preferences_of, caller.id))
        chosen = _resolved(await self.defaults(caller.guild_id), wishes, asked, cpus and cpus + 1, alone=True)
        chosen.check_seats((cpus := cpus or usual_cpus(chosen)) + 1)
        if level is None:  # a preferred level that this machine cannot run must not prevent a game
            lacks_expert = wishes.level == Level.EXPERT and expert.loader.why_unavailable()
            level = Level.HARD if lacks_expert else Level(wishes.level)
        return SoloSetup(level, cpus, chosen, wishes.private if private is None else private)

    async def together(self, caller: Caller, asked: Mapping[str, Value], seats: int | None = None) -> Options:
        """For a table, a challenge or a tournament, where no one person's wishes count. `seats` is given if known."""
        defaults = await self.defaults(caller.guild_id)
        defaults = replace(defaults, clock=UNPINGED_CLOCK) if caller.tokens_only else defaults
        chosen = _resolved(defaults, USUAL, asked, seats, alone=False)
        if seats:
            chosen.check_seats(seats)
        return chosen

    async def defaults(self, guild_id: int) -> Options:
        return options.loads((await self._database.fetch(servers.load, guild_id)).options)


def _resolved(
    chosen: Options, wishes: Preferences, asked: Mapping[str, Value], seats: int | None, *, alone: bool
) -> Options:
    """A default is dropped if it does not fit the seats, or if it lacks a rule that was asked for."""
    if wishes.game != ANY and "game" not in asked:
        with suppress(Refused):
            chosen.changed({"game": wishes.game, **asked})
            chosen = chosen.changed({"game": wishes.game})
    if chosen.rules.teams and (seats or alone) and seats not in TEAM_SEATS:
        chosen = chosen.changed({"teams": False})
    if seats and seats not in chosen.rules.seats:
        chosen = chosen.changed({"game": Rules().game})
    return chosen.under(asked)
