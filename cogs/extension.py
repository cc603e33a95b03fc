"""The extension that `bot.app` loads by name."""

from contextlib import suppress
from functools import partial
from typing import Final

from bot.app import FanTanBot
from bot.runtime.backups import back_up_daily
from bot.tables.table import Table
from cogs.channel_check import check_channel
from cogs.context import BotContext
from cogs.delivery.tables.unreadable import UnreadableBoards
from cogs.jobs.channel_events import ChannelEvents
from cogs.jobs.daily_post import DailyPost
from cogs.jobs.membership import Membership
from cogs.jobs.mentions import Mentions
from cogs.jobs.timekeeper import Timekeeper
from cogs.jobs.tournaments import TournamentRunner
from cogs.requests.handler import RequestHandler
from cogs.router import ButtonRouter
from cogs.slash import FanTanCommands
from cogs.translator import Commands
from cogs.wording import language_names
from db.errors import StorageUnavailable

#: Seconds for moves in flight to finish. Service managers commonly allow ten in all.
_DRAIN: Final = 5
#: Further seconds for the requests that were cancelled to tell their users.
_LAST_WORDS: Final = 1.5


def _is_deleted(bot: FanTanBot, guild_id: int, channel_id: int) -> bool:
    guild = bot.get_guild(guild_id)
    return guild is not None and not guild.unavailable and guild.get_channel(channel_id) is None


async def setup(bot: FanTanBot) -> None:
    bot.languages, bot.check_channel = language_names, partial(check_channel, bot)
    if not bot.serves:
        return
    context = BotContext(bot)
    handler, timekeeper = RequestHandler(context), Timekeeper(context)
    for cog in (
        FanTanCommands(handler),
        ButtonRouter(handler),
        ChannelEvents(context),
        Membership(context),
        Mentions(context),
        TournamentRunner(context),
        DailyPost(context),
        timekeeper,
    ):
        await bot.add_cog(cog)
    if 0 in bot.settings.shards.ids:  # processes that share a file need only one copy of it
        context.daily_jobs.add(partial(back_up_daily, bot.settings, bot.services.database))
    await bot.tree.set_translator(Commands())
    bot.services.tables.unreadable_watchers.append(UnreadableBoards(context.delivery, context.work).unreadable)
    bot.services.tables.lacks_emojis = lambda: context.calls.emojis.missing() > 0
    bot.services.servers.is_deleted = partial(_is_deleted, bot)
    await context.calls.emojis.start()
    with suppress(StorageUnavailable):
        # Opens a connection and compiles a click's query now, not in the first click's three seconds.
        await bot.services.tables.readable([0])

    async def watch_channels() -> None:
        with suppress(StorageUnavailable):  # each channel is then watched from its game's next move
            context.chat.watch(await bot.services.boards.channels())

    def count_ending(table: Table) -> None:
        if table.ending and not table.script:
            bot.metrics.games.labels(table.ending).inc()

    async def finish() -> None:
        context.calls.emojis.close()
        context.daily_jobs.close()
        await timekeeper.stop()
        await context.work.drain(_DRAIN, _LAST_WORDS)
        await context.publisher.close()

    context.work.start(watch_channels())
    bot.services.tables.watchers.append(count_ending)
    bot.before_close.append(finish)
