"""Who listens to each change: before it is saved, in its transaction, and after it. They run in the order listed."""

from collections.abc import Awaitable, Callable
from typing import Any, Final, TypeVar

from bot.coaching import reports
from bot.coaching.puzzles import progress
from bot.community import champions, moderation
from bot.cpu.pool import ExpertPool
from bot.events import DeadlineSet, Event, ServerChanged, Transaction
from bot.front import Front
from bot.stats import results, streaks
from bot.tables.events import Ended, LobbyClosed, Opened, Paused, Revised, TableChanged
from bot.tables.occasions import Daily, Occasion, Puzzle, TournamentGame
from bot.tables.table import Table
from bot.tournaments import regulars
from bot.tournaments import store as tournaments
from bot.tournaments.events import Ruling, TournamentChanged, TournamentFinished

_E = TypeVar("_E", bound=Event)


def _on(
    kind: type[_E], listener: Callable[[Transaction, _E], Awaitable[None]], occasion: type[Occasion] | None = None
) -> tuple[type[Event], Callable[[Transaction, Any], Awaitable[None]], type[Occasion] | None]:
    """With an `occasion`, the listener hears only of that occasion's games."""
    return kind, listener, occasion


def _after(kind: type[_E], listener: Callable[[Front, _E], None]) -> tuple[type[Event], Callable[[Front, Any], None]]:
    return kind, listener


#: For what is too slow for a transaction, such as a search. Each returns the table with its own notes added.
BEFORE_SAVING: Final[tuple[Callable[[Table, ExpertPool], Awaitable[Table]], ...]] = (reports.annotated,)

#: What these write is committed with the change, or not at all. They must not search, draw or call Discord.
IN_TRANSACTION: Final = (
    _on(Opened, streaks.daily_opened, Daily),
    _on(Opened, progress.puzzle_opened, Puzzle),
    _on(Opened, tournaments.game_opened, TournamentGame),
    _on(Ended, progress.puzzle_ended, Puzzle),
    _on(progress.PuzzleCounted, lambda change, event: streaks.note_puzzle_run(change, event.table, event.run)),
    _on(Ended, progress.keep_slips),
    _on(Ended, tournaments.game_ended, TournamentGame),
    _on(Ended, streaks.daily_ended, Daily),
    _on(Ended, results.settle),
    _on(TournamentFinished, champions.crown),
    _on(TournamentFinished, regulars.count_misses),
    _on(Ruling, moderation.log_ruling),
)

#: These only start work. A crash can lose the call, so whatever must follow is also stored as a wanted state.
AFTER_COMMIT: Final = (
    _after(TableChanged, lambda front, event: front.show_game(event.table)),
    _after(TableChanged, lambda front, event: front.watch_deadline(event.table.due_at)),
    _after(Ended, lambda front, event: front.count_ending(event.table)),
    _after(LobbyClosed, lambda front, event: front.count_ending(event.table)),
    _after(Paused, lambda front, event: front.show_pause(event.game_id, event.reason)),
    _after(Revised, lambda front, event: front.revise_game(event.game_id)),
    _after(TournamentChanged, lambda front, event: front.run_tournament(event.tournament_id)),
    _after(ServerChanged, lambda front, event: front.check_server(event.guild_id)),
    _after(DeadlineSet, lambda front, event: front.watch_deadline(event.due_at)),
)


async def before_saving(table: Table, expert_pool: ExpertPool) -> Table:
    for listener in BEFORE_SAVING:
        table = await listener(table, expert_pool)
    return table


async def in_transaction(change: Transaction, event: Event) -> None:
    for kind, listener, occasion in IN_TRANSACTION:
        if isinstance(event, kind) and (occasion is None or isinstance(getattr(event, "occasion", None), occasion)):
            await listener(change, event)


def after_commit(front: Front, event: Event) -> None:
    for kind, listener in AFTER_COMMIT:
        if isinstance(event, kind):
            listener(front, event)
