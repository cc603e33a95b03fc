"""A server's settings, daily post and greeting, and erasing its data after it removes the bot."""

import logging
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, Final

from cachetools import TTLCache

from bot.community import policy
from bot.community.policy import Policy
from bot.days import day_of
from bot.errors import Refused
from bot.events import DeadlineSet, ServerChanged
from bot.game.rules import Value
from bot.tables import options
from bot.tables.options import Options
from bot.tables.service import TableService
from bot.tables.table import Caller, Place
from bot.tables.uptime import outages_in
from db.community import servers
from db.community.servers import Server as Server
from db.shards import Shards

log = logging.getLogger(__name__)

#: Games deleted in one transaction, which keeps moves elsewhere from waiting.
_BATCH: Final = 200
_TRUST_A_POLICY: Final = 300
#: Seconds after which a greeting that could not be posted is no longer worth making.
_GREET_WITHIN: Final = 24 * 3600


def require_manager(caller: Caller) -> None:
    if not caller.in_server:
        raise Refused("needs_server")
    if not caller.manager:
        raise Refused("not_manager")


class Servers:
    def __init__(self, tables: TableService, is_deleted: Callable[[int, int], bool]) -> None:
        """`is_deleted` says whether a server's channel is known to have been deleted, given both ids."""
        self._database = tables.database
        self._tables = tables
        self._is_deleted = is_deleted
        self._policies = TTLCache[int, Policy](10_000, _TRUST_A_POLICY, tables.now)

    async def set_defaults(self, caller: Caller, changes: Mapping[str, Value]) -> Options:
        require_manager(caller)
        async with self._database.write() as connection:
            chosen = options.loads((await servers.lock(connection, caller.guild_id)).options).changed(changes)
            if changes:
                await servers.change(connection, caller.guild_id, options=chosen.dumps())
        return chosen

    async def stored(self, guild_id: int) -> Server:
        return await self._database.fetch(servers.load, guild_id)

    async def policy(self, guild_id: int) -> Policy:
        return self._without_deleted(guild_id, policy.loads((await self.stored(guild_id)).policy))

    def _without_deleted(self, guild_id: int, chosen: Policy) -> Policy:
        return replace(chosen, channels=tuple(one for one in chosen.channels if not self._is_deleted(guild_id, one)))

    async def recent_policy(self, guild_id: int) -> Policy:
        """For choosing which buttons to offer. Whatever enforces the policy must read it afresh."""
        if (known := self._policies.get(guild_id)) is None:
            known = self._policies[guild_id] = await self.policy(guild_id)
        return known

    async def allows_games(self, place: Place) -> bool:
        # Release 1.2.0 stored no parent for a series in a thread, which is not among the server's channels.
        unknown_thread = place.parent_id is None and self._is_deleted(place.guild_id, place.channel_id)
        return unknown_thread or (await self.policy(place.guild_id)).allows(place)

    async def require_public_games(self, caller: Caller) -> None:
        """Raise Refused if the server keeps public games out of the caller's channel."""
        (await self.policy(caller.guild_id)).require_allowed(caller)

    async def set_policy(self, caller: Caller, changes: Mapping[str, Any]) -> Policy:
        require_manager(caller)
        async with self._database.write() as connection:
            chosen = replace(policy.loads((await servers.lock(connection, caller.guild_id)).policy), **changes)
            await servers.change(connection, caller.guild_id, policy=chosen.dumps())
        chosen = self._policies[caller.guild_id] = self._without_deleted(caller.guild_id, chosen)
        return chosen

    async def set_language(self, caller: Caller, language: str | None) -> None:
        await self.set(caller, language=language)
        self._tables.forget_names()

    async def set(self, caller: Caller, **values: object) -> None:
        """Store fields of `Server` that a manager has chosen."""
        require_manager(caller)
        await self._change(caller.guild_id, **values)

    async def _change(self, guild_id: int, **values: object) -> None:
        async with self._tables.events.transaction() as change:
            await servers.lock(change.connection, guild_id)
            await servers.change(change.connection, guild_id, **values)
            await change.record(ServerChanged(guild_id))

    async def set_daily_channel(self, guild_id: int, channel_id: int | None) -> None:
        await self._change(guild_id, daily_channel_id=channel_id)

    async def owed_a_post(self, shards: Shards) -> Sequence[int]:
        now = self._tables.now()
        return await self._database.fetch(servers.owed_a_post, shards, now, day_of(now).toordinal())

    async def daily_post_due_in(self, guild_id: int, day: date) -> int | None:
        """The channel that is still to get this day's post, if there is one."""
        server = await self.stored(guild_id)
        return server.daily_channel_id if (server.daily_posted or 0) < day.toordinal() else None

    async def note_daily_post(self, guild_id: int, day: date) -> None:
        await self._database.commit(servers.change, guild_id, daily_posted=day.toordinal())

    async def greeting_is_due(self, guild_id: int) -> bool:
        return ((await self.stored(guild_id)).greet_by or 0) > self._tables.now()

    async def note_greeted(self, guild_id: int) -> None:
        await self._database.commit(servers.change, guild_id, greet_by=None)

    async def joined(self, guild_id: int) -> None:
        """Record that the bot is in this server. The first time, a greeting is due."""
        server = await self.stored(guild_id)
        first = {} if server.greeted else {"greeted": True, "greet_by": self._tables.now() + _GREET_WITHIN}
        await self._change(guild_id, removed_at=None, **first)

    async def removed(self, guild_id: int) -> None:
        await self._change(guild_id, removed_at=self._tables.now(), daily_channel_id=None)
        self._tables.events.announce(DeadlineSet(math.inf))  # from now on, the time that the bot is up must be recorded

    async def forget_departed(self, shards: Shards, present: Collection[int], days: int) -> None:
        """Erase servers that removed the bot at least `days` ago and have had no game in that time, outages aside."""
        since = self._tables.now() - days * 24 * 3600
        known = await self._database.fetch(servers.once_joined, shards)
        for guild_id, removed_at in known.items():
            # The bot may have been added back, or removed, while it was not running.
            if guild_id in present:
                if removed_at is not None:
                    await self.joined(guild_id)
            elif removed_at is None:
                await self.removed(guild_id)
            elif removed_at <= since:
                async with self._database.read() as connection:
                    lost = (await outages_in(connection, shards, guild_id, removed_at)).since(removed_at)
                    kept = removed_at + lost > since or await servers.played_since(connection, guild_id, since - lost)
                if not kept:
                    await self.erase(guild_id)
                    log.info("Erased the data of a server that removed the bot at least %d days ago", days)

    async def erase(self, guild_id: int) -> bool:
        """Delete a server's games, results, names and settings. Returns whether it had any."""
        game_ids = await self._database.fetch(servers.game_ids, guild_id)
        for start in range(0, len(game_ids), _BATCH):
            await self._database.commit(servers.erase_games, game_ids[start : start + _BATCH])
        found = await self._database.commit(servers.erase, guild_id)
        await self._database.flush_log()
        return found or bool(game_ids)
