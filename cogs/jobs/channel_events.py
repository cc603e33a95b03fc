"""Reacting to gateway events: coming online, chat, deleted channels, and removal from a server."""

import discord
from discord.ext import commands

from cogs.background.worker import Urgency
from cogs.context import BotContext


class ChannelEvents(commands.Cog):
    def __init__(self, context: BotContext) -> None:
        self._context = context
        self._publisher, self._worker = context.publisher, context.worker

    @commands.Cog.listener()
    async def on_online(self) -> None:
        self._worker.want(self._publisher.catch_up, urgency=Urgency.GAME)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if not message.flags.ephemeral:
            self._context.chat.posted(message.channel.id, message.id)

    @commands.Cog.listener()
    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        self._context.chat.deleted(event.channel_id, event.message_id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self._worker.want(self._publisher.close_games, "channel_id", channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self._worker.want(self._publisher.close_games, "channel_id", event.thread_id)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._worker.want(self._publisher.close_games, "guild_id", guild.id)
