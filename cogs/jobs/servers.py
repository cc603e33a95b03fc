"""What each server is owed (a greeting, the daily post and the champion's role), and the other jobs of each day."""

from datetime import date
from typing import Final

import discord

from bot.cpu import expert
from bot.days import day_of
from bot.runtime.backups import back_up_daily
from cogs.background.worker import TryAgain
from cogs.context import BotContext
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.languages import server_words
from cogs.screens.community.welcome import hello
from cogs.screens.stats.post import daily_post

#: Seconds before another look at a job that needs Discord to have sent a server's details.
_WHILE_UNAVAILABLE: Final = 30


class ServerJobs:
    def __init__(self, context: BotContext) -> None:
        self._context = context
        self._bot, self._servers, self._worker = context.bot, context.services.servers, context.worker
        self._now = context.services.now

    def start_day(self, today: date) -> None:
        self._worker.want(self.check_all)
        if 0 in self._bot.settings.shards.ids:  # processes that share a file need only one copy of it
            self._worker.want(self._back_up, today)

    def check(self, guild_id: int) -> None:
        for job in self._greet, self._post_daily, self._context.role.bring_up_to_date:
            self._worker.want(job, guild_id)

    async def _back_up(self, today: date) -> None:
        await back_up_daily(self._bot.settings, self._context.services.database, today)

    async def check_all(self) -> float | None:
        bot, shards = self._bot, self._bot.settings.shards
        # The list of servers is emptied while the bot logs in afresh.
        if not (bot.is_ready() and bot.connected):
            return _WHILE_UNAVAILABLE
        to_give, to_take = await self._context.services.champions.to_give_and_take(None)
        for guild_id in {*await self._servers.owed_a_post(shards), *(one.guild_id for one in (*to_give, *to_take))}:
            self.check(guild_id)
        if days := bot.settings.forget_after_days:
            await self._servers.forget_departed(shards, {guild.id for guild in bot.guilds}, days)
        return None

    async def _greet(self, guild_id: int) -> None:
        if (guild := self._bot.get_guild(guild_id)) and await self._servers.greeting_is_due(guild_id):
            if guild.unavailable or (guild.me and guild.me.is_timed_out()):
                raise TryAgain("the bot cannot write in its server")
            if channel := _greeting_channel(guild):
                say = await server_words(self._servers, guild_id, guild.preferred_locale)
                await self._context.calls.post(channel.id, hello(say), f"greeting {guild_id}")
            await self._servers.note_greeted(guild_id)

    async def _post_daily(self, guild_id: int) -> float | None:
        services, today = self._context.services, day_of(self._now())
        channel_id = None if expert.loader.why_unavailable() else await self._servers.daily_post_due_in(guild_id, today)
        if not channel_id:
            return None
        if guild_id in services.clock.uptime.servers_down:  # as every server is just after a log-in
            return _WHILE_UNAVAILABLE
        guild, news = self._bot.get_guild(guild_id), await services.stats.news(guild_id, today)
        say = await server_words(self._servers, guild_id, guild and guild.preferred_locale)
        try:
            screen = daily_post(today, await services.new_games.difficulty(today), news, say, self._context.suits)
            await self._context.calls.post(channel_id, screen, f"daily {today} {channel_id}")
        except CallFailed as failed:
            if failed.kind is not Failure.CHANNEL_GONE:
                raise
            await self._servers.set_daily_channel(guild_id, None)
        else:
            await self._servers.note_daily_post(guild_id, today)
        return None


def _greeting_channel(guild: discord.Guild) -> discord.TextChannel | None:
    """The system channel, or else the first channel that everyone can write in, if the bot can write there too."""
    public = [channel for channel in guild.text_channels if channel.permissions_for(guild.default_role).send_messages]
    channels = [guild.system_channel] if guild.system_channel else []
    return next((one for one in (*channels, *public) if one.permissions_for(guild.me).send_messages), None)
