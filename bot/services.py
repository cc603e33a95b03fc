"""The services of one running bot, wired together."""

from collections.abc import Callable
from typing import Final

from bot.coaching import reports
from bot.coaching.puzzles import progress
from bot.coaching.puzzles.service import Puzzles
from bot.coaching.service import Coaching
from bot.community.moderation import Moderation
from bot.community.privacy import Privacy
from bot.community.profiles import Profiles
from bot.community.servers import Servers
from bot.cpu.pool import ExpertPool
from bot.stats import results, streaks
from bot.stats.service import Stats
from bot.tables.boards import Boards
from bot.tables.clock import Clock
from bot.tables.invitations import Invitations
from bot.tables.new_games import NewGames
from bot.tables.service import TableService
from bot.tables.sharing import Sharing
from bot.tables.store import Hooks
from bot.tables.table import Table
from bot.tournaments import store as tournament_store
from bot.tournaments.schedules import Schedules
from bot.tournaments.service import Tournaments
from db.shards import Shards
from db.storage.engine import Connection, Database


async def _game_opened(connection: Connection, table: Table) -> None:
    if table.day and not table.practice and (user_id := table.seats[0].user_id):
        await streaks.begin(connection, table, user_id, table.day)
    await progress.puzzle_opened(connection, table)


async def _game_ended(connection: Connection, table: Table, now: float, held: int | None) -> Table:
    if counted := await progress.puzzle_ended(connection, table, now):
        table = table.changed(progress=counted)
        if counted.run:
            await streaks.note_puzzle_run(connection, table, counted.run, now)
    await progress.keep_slips(connection, table, now)
    await tournament_store.game_ends(connection, table, now)
    if table.day and not table.practice and (user_id := table.seats[0].user_id):
        await streaks.finish(connection, table, user_id, table.day, held)
    return await results.settle(connection, table, now) if table.mode.counts == "results" else table


HOOKS: Final = Hooks(reports.annotated, _game_opened, tournament_store.game_begins, _game_ended)


class Services:
    def __init__(self, database: Database, shards: Shards, now: Callable[[], float]) -> None:
        self.database = database
        self.now = now
        self.expert_pool = ExpertPool()
        self.tables = TableService(database, self.expert_pool, now, hooks=HOOKS)
        self.profiles = Profiles(self.tables)
        self.privacy = Privacy(self.tables, self.profiles)
        self.servers = Servers(self.tables)
        self.invitations = Invitations(self.tables)
        self.new_games = NewGames(self.tables, self.servers)
        self.sharing = Sharing(self.tables)
        self.coaching = Coaching(self.tables)
        self.puzzles = Puzzles(self.tables, self.new_games)
        self.clock = Clock(self.tables, shards)
        self.tournaments = Tournaments(self.tables, self.clock, shards)
        self.schedules = Schedules(self.tables, self.clock, self.tournaments)
        self.moderation = Moderation(self.tables)
        self.stats = Stats(database, now)
        self.boards = Boards(database, shards)

    async def close(self) -> None:
        self.expert_pool.close()
        await self.database.close()
