"""The services of one running bot, wired together."""

from collections.abc import Callable

from bot.tables.boards import Boards
from bot.tables.changes import Tables
from bot.tables.clock import Clock
from bot.tables.coaching import Coaching
from bot.tables.invitations import Invitations
from bot.tables.moderation import Moderation
from bot.tables.opening import Opening
from bot.tables.profiles import Profiles
from bot.tables.servers import Servers
from bot.tables.stats import Stats
from bot.tables.thinking import Thinker
from bot.tables.tournaments.service import Tournaments
from db.shards import Shards
from db.storage.engine import Database


class Services:
    def __init__(self, database: Database, shards: Shards, now: Callable[[], float]) -> None:
        self.database = database
        self.now = now
        self.thinker = Thinker()
        self.tables = Tables(database, self.thinker, now)
        self.profiles = Profiles(self.tables)
        self.servers = Servers(self.tables)
        self.invitations = Invitations(self.tables)
        self.opening = Opening(self.tables, self.profiles)
        self.coaching = Coaching(self.tables)
        self.clock = Clock(self.tables, shards)
        self.tournaments = Tournaments(self.tables, self.clock, shards)
        self.moderation = Moderation(self.tables)
        self.stats = Stats(database, now)
        self.boards = Boards(database, shards)

    async def close(self) -> None:
        self.thinker.close()
        await self.database.close()
