"""Answering a mention or a direct message, by pointing to the home card."""

from contextlib import suppress
from typing import Final

import discord
from discord.ext import commands

from bot import limits
from bot.errors import Refused
from cogs.context import BotContext
from cogs.delivery.failures import Failure, tolerating
from cogs.delivery.languages import own_locale, server_words
from cogs.screens.community.welcome import answer

#: Seconds after which an answer would no longer be expected.
_ANSWER_WITHIN: Final = 120


class Mentions(commands.Cog):
    def __init__(self, context: BotContext) -> None:
        self._context = context
        self._by_person = limits.Allowance(*limits.ANSWERS_TO_A_PERSON, context.services.now)
        self._by_channel = limits.Allowance(*limits.ANSWERS_IN_A_CHANNEL, context.services.now)

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or not self._speaks_to_bot(message) or not _can_answer(message):
            return
        with suppress(Refused):
            self._by_person.spend(message.author.id)
            self._by_channel.spend(message.channel.id)
            self._context.worker.want(self._answer, message, self._context.services.now() + _ANSWER_WITHIN)

    async def _answer(self, message: discord.Message, deadline: float) -> None:
        """The message is not stored, so this is the one job that a restart forgets."""
        services, guild = self._context.services, message.guild
        if services.now() < deadline:
            own = own_locale(await services.profiles.language(message.author.id), guild and guild.preferred_locale)
            say = await server_words(services.servers, guild.id if guild else 0, own)
            with tolerating(Failure.FORBIDDEN, Failure.CHANNEL_GONE):
                await self._context.calls.post(message.channel.id, answer(say), f"answer {message.id}")

    def _speaks_to_bot(self, message: discord.Message) -> bool:
        """A reply mentions the bot without naming it. People often pick the bot's role, which has the same name."""
        user = self._context.bot.user
        if user and user.id in message.raw_mentions:
            return True
        if message.guild is None:
            return message.type is discord.MessageType.default
        return bool(message.role_mentions) and message.guild.self_role in message.role_mentions


def _can_answer(message: discord.Message) -> bool:
    """Discord bans an address that is refused too often, so no post is tried without the permission."""
    if message.guild is None:
        return True
    if not isinstance(channel := message.channel, discord.abc.GuildChannel | discord.Thread):
        return False
    try:
        granted = channel.permissions_for(message.guild.me)
    except discord.ClientException:  # a thread whose channel is not known
        return False
    return granted.send_messages_in_threads if isinstance(channel, discord.Thread) else granted.send_messages
