"""Joining and leaving servers: one greeting, and forgetting a server that has removed the bot."""

from contextlib import suppress
from datetime import date

import discord
from discord.ext import commands

from cogs.context import BotContext
from cogs.delivery.failures import CallFailed
from cogs.delivery.languages import server_words
from cogs.screens.community.welcome import hello
from db.errors import StorageUnavailable


class Membership(commands.Cog):
    def __init__(self, context: BotContext) -> None:
        self._context = context
        self._servers = context.services.servers
        context.daily_jobs.add(self._forget_departed)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        with suppress(StorageUnavailable, CallFailed):
            if await self._servers.joined(guild.id) and (channel := _greeting_channel(guild)):
                say = await server_words(self._servers, guild.id, guild.preferred_locale)
                await self._context.calls.post(channel.id, hello(say))

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        with suppress(StorageUnavailable):  # the daily `_forget_departed` job records the removal instead
            await self._servers.removed(guild.id)

    @commands.Cog.listener("on_ready")
    async def sweep(self) -> None:
        self._context.daily_jobs.again()

    async def _forget_departed(self, _today: date) -> bool:
        bot = self._context.bot
        if not (days := bot.settings.forget_after_days):
            return True
        if not (bot.is_ready() and bot.connected):  # the list of servers is emptied while the bot logs in afresh
            return False
        await self._servers.forget_departed(bot.settings.shards, {guild.id for guild in bot.guilds}, days)
        return True


def _greeting_channel(guild: discord.Guild) -> discord.TextChannel | None:
    """The system channel, or else the first channel that everyone can write in, if the bot can write there too."""
    public = [channel for channel in guild.text_channels if channel.permissions_for(guild.default_role).send_messages]
    channels = [guild.system_channel] if guild.system_channel else []
    return next((one for one in (*channels, *public) if one.permissions_for(guild.me).send_messages), None)
