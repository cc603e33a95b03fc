"""The services of one running bot, wired together."""

from collections.abc import Callable

from bot import listeners
from bot.achievements.service import Achievements
from bot.coaching.puzzles.service import Puzzles
from bot.coaching.service import Coaching
from bot.community.champions import Champions
from bot.community.moderation import Moderation
from bot.community.privacy import Privacy
from bot.community.profiles import Profiles
from bot.community.servers import Servers
from bot.cpu.pool import ExpertPool
from bot.events import Events
from bot.front import Front
from bot.stats.service import Stats
from bot.tables.alerts import Alerts
from bot.tables.boards import Boards
from bot.tables.clock import Clock
from bot.tables.invitations import Invitations
from bot.tables.new_games import NewGames
from bot.tables.service import TableService
from bot.tables.setups import Setups
from bot.tables.sharing import Sharing
from bot.tournaments.regulars import Regulars
from bot.tournaments.schedules import Schedules
from bot.tournaments.service import Tournaments
from db.shards import Shards
from db.storage.engine import Database


class Services:
    def __init__(self, database: Database, shards: Shards, now: Callable[[], float]) -> None:
        self.database = database
        self.now = now
        #: The extension puts the Discord side here when it is loaded.
        self.front = Front()
        self.expert_pool = ExpertPool()
        events = Events(database, now, listeners.in_transaction, lambda one: listeners.after_commit(self.front, one))
        self.tables = TableService(
            database, self.expert_pool, now, events, listeners.before_saving, lambda pack: self.front.lacks_emojis(pack)
        )
        self.profiles = Profiles(self.tables)
        self.boards = Boards(database, shards)
        self.achievements = Achievements(self.tables)
        self.privacy = Privacy(self.tables, self.profiles, self.boards, self.achievements)
        self.servers = Servers(self.tables, lambda guild_id, channel_id: self.front.is_deleted(guild_id, channel_id))
        self.champions = Champions(database, shards)
        self.invitations = Invitations(self.tables)
        self.alerts = Alerts(self.tables)
        self.setups = Setups(database)
        self.new_games = NewGames(self.tables, self.setups, self.servers.require_public_games)
        self.sharing = Sharing(self.tables)
        self.coaching = Coaching(self.tables)
        self.puzzles = Puzzles(self.tables, self.new_games)
        self.tournaments = Tournaments(self.tables, shards)
        self.schedules = Schedules(self.tables, self.servers.allows_games)
        self.regulars = Regulars(self.tables)
        self.clock = Clock(self.tables, shards, self.tournaments.apply_rule, self.schedules.open_next)
        self.moderation = Moderation(self.tables)
        self.stats = Stats(database, now)

    async def close(self) -> None:
        self.expert_pool.close()
        await self.database.close()
