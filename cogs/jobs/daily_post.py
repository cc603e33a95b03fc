"""The daily post: today's deal and yesterday's results, once a day, in the channel that a manager picked."""

import asyncio
import logging
from datetime import date, timedelta
from typing import Final

from discord.ext import commands

from bot.cpu import expert
from bot.tables.table import Caller
from cogs.context import BotContext
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.languages import server_words
from cogs.screens.stats.post import daily_post

log = logging.getLogger(__name__)

#: Posts per second. This leaves most of the bot's 50 calls a second for games.
_RATE: Final = 10


class DailyPost(commands.Cog):
    def __init__(self, context: BotContext) -> None:
        self._context = context
        self._servers = context.services.servers
        #: The (server id, day) of each post that was made but is not yet recorded in the database.
        self._unrecorded: set[tuple[int, date]] = set()
        context.daily_jobs.add(self._post_those_due)

    @commands.Cog.listener("on_daily_channel_chosen")
    async def post_all(self) -> None:
        self._context.daily_jobs.again()

    async def _post_those_due(self, today: date) -> bool:
        if expert.why_unavailable():
            return True
        due, done = await self._servers.daily_posts_due(self._context.bot.settings.shards, today), True
        for count, (guild_id, channel_id) in enumerate(due.items(), 1):
            done &= not self._context.work.stopping and await self._post(guild_id, channel_id, today)
            if count % _RATE == 0 and not self._context.work.stopping:
                await asyncio.sleep(1)
        return done

    async def _post(self, guild_id: int, channel_id: int, today: date) -> bool:
        """Returns False if the post should be tried again. Its nonce keeps a retry from duplicating it."""
        if guild_id in self._context.services.clock.uptime.servers_down:
            return False  # every server counts as down just after a log-in, when even its language is unknown
        nobody = Caller(0, "", guild_id, channel_id)
        yesterday = await self._context.services.stats.leaderboard(nobody, "today", "all", 1, today - timedelta(days=1))
        guild = self._context.bot.get_guild(guild_id)
        say = await server_words(self._servers, guild_id, guild and guild.preferred_locale)
        nonce = f"d{today.toordinal()}.{channel_id}"[:25]
        try:
            if (guild_id, today) not in self._unrecorded:
                await self._context.calls.post(
                    channel_id, daily_post(today, yesterday, say, self._context.suits), nonce
                )
        except CallFailed as failed:
            log.warning("A server's daily post was not made (%s)", failed)
            if failed.kind is Failure.PASSING:
                return False
            if failed.kind is Failure.CHANNEL_GONE:
                await self._servers.set_daily_channel(guild_id, None)
                return True
        # Recorded after posting, so that if the bot stops in mid-call the post is made at the next start.
        self._unrecorded.add((guild_id, today))
        await self._servers.claim_daily_post(guild_id, today)
        self._unrecorded.discard((guild_id, today))
        return True
