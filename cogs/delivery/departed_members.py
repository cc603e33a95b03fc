"""Finding out who has left a server. Without a privileged intent Discord does not say, so it must be asked."""

import random
from collections.abc import Iterable
from contextlib import suppress
from typing import Final

import discord
from cachetools import TTLCache

from bot.app import FanTanBot
from cogs.delivery.calls import DiscordCalls
from cogs.delivery.failures import CallFailed

_UNKNOWN_MEMBER: Final = 10007
#: Seconds before the same person is looked up again.
_ASK_EVERY: Final = 6 * 3600
#: How many departed members each refresh looks up, in case they have rejoined.
_RETURNS_AT_ONCE: Final = 5


class DepartedMembers:
    def __init__(self, bot: FanTanBot, calls: DiscordCalls) -> None:
        self._bot = bot
        self._calls = calls
        self._asked = TTLCache[tuple[int, int], bool](20_000, _ASK_EVERY, bot.services.now)

    async def refresh(self, guild_id: int, listed: Iterable[int]) -> bool:
        """Look up the people on a leaderboard, and a few who had left. Returns whether anyone has left or rejoined."""
        if (guild := self._bot.get_guild(guild_id)) is None:
            return False
        moderation, changed = self._bot.services.moderation, False
        departed = await moderation.departed(guild_id)
        unasked = [user_id for user_id in departed if (guild_id, user_id) not in self._asked]
        returning = random.sample(unasked, min(len(unasked), _RETURNS_AT_ONCE))
        for user_id in (*listed, *returning):
            if (guild_id, user_id) not in self._asked:
                self._asked[guild_id, user_id] = True
                try:
                    gone = await self.member(guild, user_id) is None
                except CallFailed:
                    break
                if gone != (user_id in departed):
                    await moderation.set_departed(guild_id, user_id, gone)
                    changed = True
        return changed

    async def among(self, guild_id: int, user_ids: Iterable[int], channel_id: int | None = None) -> set[int]:
        """Those who have left a server, or are known to be shut out of a channel. If Discord is silent, nobody else."""
        gone, channel = set[int](), self._rights_in(channel_id or 0)
        if guild := self._bot.get_guild(guild_id):
            with suppress(CallFailed):
                for user_id in user_ids:
                    member = await self.member(guild, user_id)
                    if member is None or (channel and not channel.permissions_for(member).view_channel):
                        gone.add(user_id)
        return gone

    def _rights_in(self, channel_id: int) -> discord.abc.GuildChannel | None:
        """The channel whose permissions say who can read this one. For a private thread, none does."""
        channel = self._bot.get_channel(channel_id)
        if isinstance(channel, discord.Thread):
            return None if channel.is_private() else channel.parent
        return channel if isinstance(channel, discord.abc.GuildChannel) else None

    async def can_see(self, channel_id: int, user_id: int) -> bool | None:
        """Whether a person is known to be able to read a channel, or None if they have left its server."""
        if (channel := self._rights_in(channel_id)) is None:
            return False
        member = await self.member(channel.guild, user_id)
        return None if member is None else channel.permissions_for(member).view_channel

    async def member(self, guild: discord.Guild, user_id: int) -> discord.Member | None:
        """Ask Discord for a member. None means that the person is not in the server."""

        async def fetch() -> discord.Member | None:
            try:
                return await guild.fetch_member(user_id)
            except discord.NotFound as error:
                if error.code != _UNKNOWN_MEMBER:
                    raise
                return None

        return await self._calls.as_bot(fetch())
