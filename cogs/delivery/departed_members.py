"""Finding out who has left a server. Without a privileged intent Discord does not say, so it must be asked."""

import random
from collections.abc import Iterable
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
                    gone = await self._calls.make(self._has_left(guild, user_id))
                except CallFailed:
                    break
                if gone != (user_id in departed):
                    await moderation.set_departed(guild_id, user_id, gone)
                    changed = True
        return changed

    async def _has_left(self, guild: discord.Guild, user_id: int) -> bool:
        try:
            await guild.fetch_member(user_id)
        except discord.NotFound as error:
            if error.code != _UNKNOWN_MEMBER:
                raise
            return True
        return False
