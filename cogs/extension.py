"""The extension that `bot.app` loads by name."""

import logging
from typing import Final

from bot.app import FanTanBot
from bot.tables.table import Table
from cogs.delivery.calls import CallFailed
from cogs.desk import Desk
from cogs.events import Events
from cogs.router import Router
from cogs.slash import FanTan
from cogs.timekeeper import Timekeeper

log = logging.getLogger(__name__)

#: Seconds for moves in flight to finish. Service managers commonly allow ten in all.
_DRAIN: Final = 5


async def setup(bot: FanTanBot) -> None:
    desk = Desk(bot)
    timekeeper = Timekeeper(desk)
    for cog in (FanTan(desk), Router(desk), Events(desk), timekeeper):
        await bot.add_cog(cog)
    try:
        await desk.calls.load_suit_emojis()
    except CallFailed as error:
        log.warning("The suit emojis are not available, so suits are shown as text (%s)", error)

    def count_ending(table: Table) -> None:
        if table.ending:
            bot.metrics.games.labels(table.ending).inc()

    async def finish() -> None:
        await timekeeper.stop()
        await desk.work.drain(_DRAIN)
        await desk.publisher.close()

    bot.services.tables.watchers.append(count_ending)
    bot.before_close.append(finish)
