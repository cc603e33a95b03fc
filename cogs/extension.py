"""The extension that `bot.app` loads by name."""

from contextlib import suppress
from typing import Final

from bot.app import FanTanBot
from cogs.context import BotContext
from cogs.front import DiscordFront
from cogs.jobs.gateway_events import GatewayEvents
from cogs.jobs.mentions import Mentions
from cogs.requests.handler import RequestHandler
from cogs.router import ButtonRouter
from cogs.slash import FanTanCommands
from cogs.translator import Commands
from db.errors import StorageUnavailable

#: Seconds for moves in flight to finish. Service managers commonly allow ten in all.
_DRAIN: Final = 5
#: Further seconds for the requests that were cancelled to tell their users.
_LAST_WORDS: Final = 1.5


async def setup(bot: FanTanBot) -> None:
    context = BotContext(bot)
    bot.services.front = front = DiscordFront(context)
    handler = RequestHandler(context, front.timekeeper)
    events = GatewayEvents(context, front.servers, front.tournaments)
    for cog in FanTanCommands(handler), ButtonRouter(handler), events, Mentions(context), front.timekeeper:
        await bot.add_cog(cog)
    await bot.tree.set_translator(Commands())
    await context.calls.emojis.start()
    with suppress(StorageUnavailable):
        # Opens a connection and compiles a click's query now, not in the first click's three seconds.
        await bot.services.tables.readable([0])

    async def finish() -> None:
        context.calls.emojis.close()
        await front.timekeeper.stop()
        context.worker.close()
        await context.work.drain(_DRAIN, _LAST_WORDS)
        with suppress(StorageUnavailable):
            await context.publisher.save_shown()

    context.worker.want(context.publisher.watch_channels)
    bot.before_close.append(finish)
