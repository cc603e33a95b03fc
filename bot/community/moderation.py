"""What moderators can do in their own server. Each action is recorded, deletes nothing, and can be undone."""

import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Final, Literal, NamedTuple

from bot.days import day_of
from bot.errors import Refused
from bot.events import ServerChanged, Transaction
from bot.stats import totals
from bot.tables import leaving, running_score
from bot.tables.service import TableService
from bot.tables.table import Caller, Table
from bot.tournaments import store, transitions
from bot.tournaments.events import Ruling, TournamentChanged
from bot.tournaments.tournament import State
from db import tournaments
from db.community import marks, moderation, people, servers
from db.stats import standings
from db.storage.engine import Connection, Row
from db.tables import games

SHOWN: Final = 10
MOST_GAMES: Final = 25
#: Seconds after a tournament's end for which hiding an entrant redraws its notice.
_RECENT: Final = 24 * 3600


class Usage(NamedTuple):
    people: int
    #: A game with several people is one result for each.
    results: int


@dataclass(frozen=True, slots=True)
class Overview:
    season: int
    open_games: int
    newest: Sequence[Table]
    history: Sequence[Mapping[str, Any]]
    undoable: Sequence[Mapping[str, Any]]
    #: For a manager: this month, last month and all time.
    usage: tuple[Usage, ...]


@dataclass(frozen=True, slots=True)
class Dossier:
    user_id: int
    name: str | None
    #: The ids of the actions in force that hid or barred this person, by action name.
    in_force: Mapping[str, int]
    results: Sequence[Mapping[str, Any]]
    #: The actions that voided this person's games.
    voided: Sequence[Mapping[str, Any]]


def require_moderator(caller: Caller) -> None:
    if not caller.in_server:
        raise Refused("needs_server")
    if not caller.moderator:
        raise Refused("not_moderator")
    if caller.channel_only:
        raise Refused("channel_moderator")


#: What a bar, or its undoing, did about a tournament.
Effect = Literal["waits", "back_in", "stays_out"] | None
_Change = Callable[[Transaction, Caller, int, bool], Awaitable[Effect]]


async def _hide(change: Transaction, caller: Caller, user_id: int, on: bool) -> None:
    connection = change.connection
    await marks.put(connection, caller.guild_id, user_id, marks.HIDDEN, on)
    for tournament_id in await tournaments.entered_by(connection, caller.guild_id, user_id, change.now - _RECENT):
        if not (tournament := await store.load(connection, tournament_id, lock=True)).over:
            tournament.require_outsider(caller)  # a hidden winner gets no role
        if tournament.state is State.FINISHED or not tournament.over:  # any other notice names nobody
            await tournaments.redraw(connection, tournament_id)
            await change.record(TournamentChanged(tournament_id))


async def _bar(change: Transaction, caller: Caller, user_id: int, on: bool) -> Effect:
    """A bar reaches the person's tournaments, but for any that binds the moderator."""
    connection = change.connection
    effect: Effect = None
    await marks.put(connection, caller.guild_id, user_id, marks.BARRED, on)
    bar = await moderation.in_force(connection, caller.guild_id, action=marks.BARRED, user_id=user_id)
    since = bar.done_at if bar else math.inf
    for tournament_id in await tournaments.entered_by(connection, caller.guild_id, user_id, since):
        old = await store.load(connection, tournament_id, lock=True)
        if (entry := old.entry_of(user_id)) is None or not (entry.active if on else entry.barred):
            continue
        if not (on or old.over):
            old.require_outsider(caller)  # with the bar gone, nobody else could bring the entrant back
        if old.over or old.binds(caller.id):
            effect = "waits" if on else "stays_out"
        else:
            await store.save(change, old, transitions.set_barred(old, entry, on))
            effect = effect or ("back_in" if entry.removed else None)
    return effect


async def _require_no_stake(connection: Connection, caller: Caller, tournament_id: int | None) -> None:
    if tournament_id:
        (await store.load(connection, tournament_id)).require_outsider(caller)


async def _void(change: Transaction, caller: Caller, game_id: int, on: bool) -> None:
    connection = change.connection
    results = [row for row in await games.results_of(connection, game_id) if row.guild_id == caller.guild_id]
    if not results and on:
        raise Refused("no_such_result")
    if not caller.manager and any(row.user_id == caller.id for row in results):
        raise Refused("own_game")
    await _require_no_stake(connection, caller, await tournaments.of_game(connection, game_id))
    await running_score.revise(change, game_id, itself=True)
    await standings.change_results(connection, game_id, void=on)
    if results and not on:  # its season may have been undone while it was void, and another begun with that number
        season = await moderation.season_at(connection, caller.guild_id, results[0].finished_at)
        await standings.change_results(connection, game_id, season=min(season, results[0].season))
    for user_id in sorted(row.user_id for row in results):
        await totals.recount(connection, caller.guild_id, user_id)


async def _season(change: Transaction, caller: Caller, number: int, on: bool) -> None:
    """Begin season `number`, or undo it."""
    if (await servers.lock(change.connection, caller.guild_id)).season != number - on:
        raise Refused("season_moved_on")
    await servers.change(change.connection, caller.guild_id, season=number - (not on))


#: Each action that can be undone: the log column that holds its target, and the function that does or undoes it.
_REVERSIBLE: Final[dict[str, tuple[str, _Change]]] = {
    marks.HIDDEN: ("user_id", _hide),
    marks.BARRED: ("user_id", _bar),
    "void": ("subject", _void),
    "season": ("subject", _season),
}
#: The actions whose target is a person.
ABOUT_PEOPLE: Final = marks.SANCTIONS
ACTIONS: Final = (*_REVERSIBLE, "end", "undo")


class Person(NamedTuple):
    """What Discord says of the person whom an action is about."""

    name: str | None = None
    manager: bool = False


class Moderation:
    def __init__(self, tables: TableService) -> None:
        self._tables = tables
        self._database = tables.database

    async def _return_undone_season(self, guild_id: int) -> None:
        """Move an undone season's results to the season before.

        Recount one person per transaction, so games are not blocked and a crash can resume.
        """
        async with self._database.read() as connection:
            undone = 1 + (await servers.load(connection, guild_id)).season
            waiting = await standings.members(connection, guild_id, totals.key(f"s{undone}", None), "games")
            waiting |= await standings.members(connection, guild_id, totals.key(f"s{undone}"), "puzzle_run")
        for user_id in sorted(waiting):
            async with self._database.write() as connection:
                if (await servers.lock(connection, guild_id)).season < undone:
                    await people.lock(connection, user_id)
                    await standings.move_season(connection, guild_id, user_id, undone)
                    await totals.recount(connection, guild_id, user_id)

    async def overview(self, caller: Caller) -> Overview:
        require_moderator(caller)
        await self._return_undone_season(caller.guild_id)
        today = day_of(self._tables.now())
        spans = (f"{today:%Y-%m}", f"{today.replace(day=1) - timedelta(days=1):%Y-%m}", standings.ALL_TIME)
        async with self._database.read() as connection:
            server = await servers.load(connection, caller.guild_id)
            game_ids = await games.open_in(connection, "guild_id", caller.guild_id)
            history = await moderation.history(connection, caller.guild_id, SHOWN)
            undoable = await moderation.undoable(connection, caller.guild_id, MOST_GAMES)
            usage = [
                Usage(*await standings.usage(connection, caller.guild_id, totals.key(span, None)))
                for span in (spans if caller.manager else ())
            ]
        newest = await self._tables.readable(sorted(game_ids, reverse=True)[:MOST_GAMES])
        return Overview(server.season, len(game_ids), newest, _dicts(history), _dicts(undoable), tuple(usage))

    async def dossier(self, caller: Caller, user_id: int) -> Dossier:
        require_moderator(caller)
        async with self._database.read() as connection:
            name = await people.name_of(connection, caller.guild_id, user_id)
            results = await standings.recent(connection, caller.guild_id, user_id, 0, MOST_GAMES)
            voided = await moderation.voids_of(connection, caller.guild_id, user_id, MOST_GAMES)
            found = [
                await moderation.in_force(connection, caller.guild_id, action=one, user_id=user_id)
                for one in ABOUT_PEOPLE
            ]
        return Dossier(user_id, name, {row.action: row.id for row in found if row}, _dicts(results), _dicts(voided))

    async def game(self, caller: Caller, game_id: int) -> Table:
        require_moderator(caller)
        table = await self._tables.get(game_id)
        if table.place.guild_id != caller.guild_id or not table.occasion.is_game:
            raise Refused("no_such_game")
        return table

    async def past_action(self, caller: Caller, action_id: int) -> Mapping[str, Any]:
        require_moderator(caller)
        return (await self._database.fetch(_undoable, caller, action_id))._asdict()

    async def game_to_end(self, caller: Caller, game_id: int) -> Table:
        """An open game that the caller may end as a moderator. Raises Refused if they have a stake in it."""
        table = await self._tables.get(game_id)
        if not caller.moderates(table.place.channel_id, table.place.parent_id):
            require_moderator(caller)
        if table.place.guild_id != caller.guild_id or not table.occasion.is_game:
            raise Refused("no_such_game")
        table.require_open()
        if table.find(caller.id) is not None and table.round:
            raise Refused("own_game_to_end")
        await self._database.fetch(_require_no_stake, caller, table.occasion.tournament_id)
        return table

    async def end(self, caller: Caller, game_id: int) -> Table:
        await self.game_to_end(caller, game_id)
        table = (await self._tables.change(game_id, leaving.stop)).state
        async with self._tables.events.transaction() as change:
            await _log(change, caller.guild_id, caller, "end", subject=game_id)
        return table

    async def do(self, caller: Caller, action: str, target: int, person: Person | None) -> Effect:
        require_moderator(caller)
        if person and person.manager and not caller.manager:
            raise Refused("outranked")
        await self._return_undone_season(caller.guild_id)
        async with self._tables.events.transaction() as change:
            await servers.lock(change.connection, caller.guild_id)
            name = person.name if person else None
            effect = await (
                _undo(change, caller, target) if action == "undo" else _do(change, caller, action, target, name)
            )
            await change.record(ServerChanged(caller.guild_id))
        if action == "undo":  # it may have deleted the id of an erased person
            await self._database.flush_log()
        await self._return_undone_season(caller.guild_id)
        return effect

    async def departed(self, guild_id: int) -> frozenset[int]:
        return await self._database.fetch(marks.people_with, guild_id, marks.LEFT)

    async def set_departed(self, guild_id: int, user_id: int, departed: bool) -> None:
        async with self._database.write() as connection:
            if not departed or await people.name_of(connection, guild_id, user_id) is not None:
                await marks.put(connection, guild_id, user_id, marks.LEFT, departed)


async def _do(change: Transaction, caller: Caller, action: str, target: int, name: str | None) -> Effect:
    connection, (column, apply) = change.connection, _REVERSIBLE[action]
    await _lock_people(connection, caller, action, target)
    if await moderation.in_force(connection, caller.guild_id, action=action, **{column: target}):
        raise Refused("done_already")
    effect = await apply(change, caller, target, True)
    if name:  # so that the log can name someone who has never played
        await people.add_name(connection, caller.guild_id, target, name)
    await _log(change, caller.guild_id, caller, action, **{column: target})
    return effect


async def _undo(change: Transaction, caller: Caller, action_id: int) -> Effect:
    row = await _undoable(connection := change.connection, caller, action_id)
    column, apply = _REVERSIBLE[row.action]
    await _lock_people(connection, caller, row.action, getattr(row, column) or 0)
    effect = await apply(change, caller, getattr(row, column) or 0, False)
    await people.add_name(connection, caller.guild_id, caller.id, caller.name)
    await moderation.change(connection, row.id, undone=True, undone_by=caller.id)
    if row.user_id and await people.name_of(connection, caller.guild_id, row.user_id) is None:
        await moderation.change(connection, row.id, user_id=None)  # an erased person's id was kept only for this
    return effect


async def _log(change: Transaction, guild_id: int, by: Caller | None, action: str, **about: int | None) -> None:
    if by:
        await people.add_name(change.connection, guild_id, by.id, by.name)
    who = {"guild_id": guild_id, "moderator_id": by and by.id, "by_manager": bool(by and by.manager)}
    await moderation.log(change.connection, action=action, done_at=change.now, undone=False, **who, **about)


async def log_ruling(change: Transaction, event: Ruling) -> None:
    tournament = event.tournament
    await _log(change, tournament.place.guild_id, event.by, event.action, subject=tournament.id, user_id=event.user_id)


async def _lock_people(connection: Connection, caller: Caller, action: str, target: int) -> None:
    """Lock the moderator and the people affected, since erasing one of them locks the same rows in another order."""
    about = [target] if action in ABOUT_PEOPLE else []
    if action == "void":
        about = [row.user_id for row in await games.results_of(connection, target)]
    await people.lock_all(connection, [caller.id, *about])


def _dicts(rows: Sequence[Row]) -> list[dict[str, Any]]:
    return [row._asdict() for row in rows]


async def _undoable(connection: Connection, caller: Caller, action_id: int) -> Row:
    row = await moderation.in_force(connection, caller.guild_id, id=action_id)
    if row is None or row.action not in _REVERSIBLE:
        raise Refused("cannot_undo")
    if row.user_id == caller.id != row.moderator_id and (row.by_manager or not caller.manager):
        raise Refused("own_case")
    return row
