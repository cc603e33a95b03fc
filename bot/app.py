"""The Discord client: how it is configured, started and stopped."""

import logging
import re
from collections.abc import Awaitable, Callable
from typing import Any, Final

import discord
import yarl
from discord.ext import commands

from bot.cpu import expert
from bot.internals import connection, gateway, rate_limits
from bot.runtime import installs, network
from bot.runtime.command_sync import CommandSync
from bot.runtime.health import health_page, serve_health
from bot.runtime.logins import LogIns
from bot.runtime.metrics import Metrics
from bot.runtime.settings import Settings, load_settings
from bot.services import Services
from db.storage.engine import Database
from db.storage.migrate import migrate

log = logging.getLogger(__name__)

#: Seconds for which a call may wait for a rate limit. Past that it is refused, and its caller decides what to do.
_LONGEST_WAIT: Final = 30
#: `bot` may not import `cogs`, so this is loaded by name.
_EXTENSION: Final = "cogs.extension"


def use_addresses(settings: Settings) -> None:
    """Point discord.py at a proxy or a fake Discord, or back at the real one. Both addresses are process-wide."""
    api = (settings.discord_api_url or connection.DISCORDS_API).rstrip("/")
    if not yarl.URL(api).path.strip("/"):
        api += "/api"
    connection.set_addresses(
        re.sub(r"/api$", yarl.URL(connection.DISCORDS_API).path, api),
        settings.discord_gateway_url or connection.DISCORDS_GATEWAY,
    )


class FanTanBot(commands.Bot):
    def __init__(self, settings: Settings, **sharding: Any) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            # Messages show when a board has scrolled away, and who mentions the bot. The content intent is not needed.
            intents=discord.Intents(guilds=True, messages=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=discord.app_commands.AppCommandContext(guild=True, dm_channel=True),
            allowed_installs=discord.app_commands.AppInstallationType(guild=True),
            activity=discord.CustomActivity("/fantan help"),
            max_messages=None,
            max_ratelimit_timeout=_LONGEST_WAIT,
            **sharding,
        )
        rate_limits.use_whole_buckets(self, _LONGEST_WAIT)
        gateway.survive_bad_events(self)
        self.settings = settings
        self.metrics = Metrics()
        self.services = Services(
            Database(settings.database_url), settings.shards, lambda: discord.utils.utcnow().timestamp()
        )
        #: Awaited, last first, while the bot can still reach Discord and the database.
        self.before_close: list[Callable[[], Awaitable[None]]] = []
        self._live_shards: set[int] = set()
        self.log_ins = LogIns(self, settings)
        self.command_sync = CommandSync(self)
        self._database_ready = False

    @property
    def connected(self) -> bool:
        """Whether every one of this process's shards can receive clicks."""
        return len(self._live_shards) == len(self.settings.shards.ids)

    async def prepare_database(self) -> None:
        """Check and migrate the database, unless that has been done."""
        if not self._database_ready:
            log.info("Database: %s", self.services.database)
            await migrate(self.settings.database_url)
            self._database_ready = True

    async def login(self, token: str) -> None:
        network.route(self, self.settings)
        await super().login(token)

    async def setup_hook(self) -> None:
        await self.prepare_database()
        page = health_page(lambda: self.connected, self.services.database, lambda: not self.command_sync.failing)
        if runner := await serve_health(self.settings, page, self.metrics):
            self.before_close.append(runner.cleanup)
        self.services.expert_pool.compile()
        await self.load_extension(_EXTENSION)
        self.before_close += [self.log_ins.close, self.command_sync.stop]
        if 0 in self.settings.shards.ids:  # commands are global, so only one process syncs them
            await self.command_sync.start()
        if self.application:
            for line in installs.links(self.application):
                log.info("%s", line)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        await super().before_identify_hook(shard_id, initial=initial)  # spaces out this process's own log-ins
        await self.log_ins.before(shard_id or 0)

    async def close(self) -> None:
        while self.before_close:
            await self.before_close.pop()()
        await super().close()
        await self.services.close()

    async def on_message(self, _message: discord.Message, /) -> None:
        """There are no text commands."""

    async def on_ready(self) -> None:
        log.info("Logged in as %s. Type /fantan start in Discord.", self.user)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """Also fold the connection events, of one shard or many, into `online` and `offline`."""
        super().dispatch(event, *args, **kwargs)
        prefix = "shard_" if self.settings.shard_count else ""
        if event in (f"{prefix}connect", f"{prefix}resumed", f"{prefix}disconnect"):
            was_connected, shard = self.connected, args[0] if prefix else 0
            (self._live_shards.discard if event.endswith("disconnect") else self._live_shards.add)(shard)
            if self.connected != was_connected:
                super().dispatch("online" if self.connected else "offline")


class ShardedFanTanBot(FanTanBot, commands.AutoShardedBot):
    """The same bot, running some of the shards of a larger one."""


class CheckingBot(FanTanBot):
    """For `fantan check`. Only makes HTTP calls, leaving the database, commands and health port to the real bot."""

    async def setup_hook(self) -> None:
        """It serves no command."""


def create_bot(settings: Settings | None = None) -> FanTanBot:
    """The configured bot, not yet logged in. Reads the environment unless given `settings`; needs no token."""
    settings = settings or load_settings()
    use_addresses(settings)
    expert.loader.allow(settings.expert)
    if settings.shard_count is None:
        return FanTanBot(settings)
    return ShardedFanTanBot(settings, shard_count=settings.shard_count, shard_ids=list(settings.shards.ids))
