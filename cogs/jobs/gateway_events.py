"""The jobs that gateway events call for: coming online, chat, deleted channels, and joining or leaving a server."""

import discord
from discord.ext import commands

from cogs.background.worker import Urgency
from cogs.context import BotContext
from cogs.jobs.servers import ServerJobs
from cogs.jobs.tournaments import TournamentJobs


class GatewayEvents(commands.Cog):
    def __init__(self, context: BotContext, servers: ServerJobs, tournaments: TournamentJobs) -> None:
        self._context, self._servers, self._tournaments = context, servers, tournaments
        self._publisher, self._worker = context.publisher, context.worker

    @commands.Cog.listener()
    async def on_online(self) -> None:
        self._worker.want(self._publisher.catch_up, urgency=Urgency.GAME)
        self._worker.want(self._tournaments.run_all)

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        self._worker.want(self._servers.check_all)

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
        self._worker.want(self._tournaments.call_off, "channel_id", channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self._worker.want(self._publisher.close_games, "channel_id", event.thread_id)

    @commands.Cog.listener()
    async def on_guild_role_update(self, _before: discord.Role, role: discord.Role) -> None:
        self._worker.want(self._context.role.bring_up_to_date, role.guild.id)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._worker.want(self._context.services.servers.joined, guild.id)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._worker.want(self._publisher.close_games, "guild_id", guild.id)
        self._worker.want(self._context.services.servers.removed, guild.id)
        self._worker.want(self._tournaments.call_off, "guild_id", guild.id)
