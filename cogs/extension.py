"""The extension that `bot.app` loads by name."""

from contextlib import suppress
from typing import Final

from bot.app import FanTanBot
from bot.tables.table import Table
from cogs.daily_post import DailyPost
from cogs.delivery.notices import Notices
from cogs.desk import Desk
from cogs.director import Director
from cogs.events import Events
from cogs.membership import Membership
from cogs.router import Router
from cogs.slash import FanTan
from cogs.timekeeper import Timekeeper
from cogs.translator import Commands
from db.errors import StorageUnavailable

#: Seconds for moves in flight to finish. Service managers commonly allow ten in all.
_DRAIN: Final = 5
#: And for those that did not finish to say so.
_LAST_WORDS: Final = 1.5


async def setup(bot: FanTanBot) -> None:
    desk = Desk(bot)
    timekeeper = Timekeeper(desk)
    for cog in (
        FanTan(desk),
        Router(desk),
        Events(desk),
        Membership(desk),
        Director(desk),
        DailyPost(desk),
        timekeeper,
    ):
        await bot.add_cog(cog)
    await bot.tree.set_translator(Commands())
    bot.services.tables.unreadable_watchers.append(Notices(desk.props, desk.work).unreadable)
    bot.services.tables.lacks_emojis = lambda: desk.calls.emojis.missing() > 0
    await desk.calls.emojis.start()
    with suppress(StorageUnavailable):
        # Opens a connection and compiles a click's query now, not in the first click's three seconds.
        await bot.services.tables.readable([0])

    async def watch_channels() -> None:
        with suppress(StorageUnavailable):  # each is then watched from its next move
            desk.chatter.watch(await bot.services.boards.channels())

    def count_ending(table: Table) -> None:
        if table.ending:
            bot.metrics.games.labels(table.ending).inc()

    async def finish() -> None:
        desk.calls.emojis.close()
        desk.daily_jobs.close()
        await timekeeper.stop()
        await desk.work.drain(_DRAIN, _LAST_WORDS)
        await desk.publisher.close()

    desk.work.start(watch_channels())
    bot.services.tables.watchers.append(count_ending)
    bot.before_close.append(finish)
