"""A server's settings, daily post and greeting, and erasing its data after it removes the bot."""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date
from typing import Any, Final

from cachetools import TTLCache

from bot.community import policy
from bot.community.policy import Policy
from bot.errors import Refused
from bot.game.rules import Value
from bot.tables import options
from bot.tables.options import Options
from bot.tables.service import TableService
from bot.tables.table import Caller
from bot.tables.uptime import outages_in
from db.community import marks, servers
from db.shards import Shards

log = logging.getLogger(__name__)

#: Games deleted in one transaction, which keeps moves elsewhere from waiting.
_BATCH: Final = 200
_TRUST_A_POLICY: Final = 300


def require_manager(caller: Caller) -> None:
    if not caller.in_server:
        raise Refused("needs_server")
    if not caller.manager:
        raise Refused("not_manager")


class Servers:
    def __init__(self, tables: TableService) -> None:
        self._database = tables.database
        self._tables = tables
        #: Whether a server's channel is known to have been deleted, given both ids.
        self.is_deleted: Callable[[int, int], bool] = lambda _guild_id, _channel_id: False
        self._policies = TTLCache[int, Policy](10_000, _TRUST_A_POLICY, tables.now)

    async def defaults(self, guild_id: int) -> Options:
        return options.loads(await self._database.fetch(servers.server_options, guild_id) or "{}")

    async def set_defaults(self, caller: Caller, changes: Mapping[str, Value]) -> Options:
        require_manager(caller)
        async with self._database.write() as connection:
            chosen = options.loads((await servers.lock(connection, caller.guild_id)).options).changed(changes)
            if changes:
                await servers.set_server_options(connection, caller.guild_id, chosen.dumps())
        return chosen

    async def policy(self, guild_id: int) -> Policy:
        row = await self._database.fetch(servers.load, guild_id)
        return self._without_deleted(guild_id, policy.loads(row.policy if row else None))

    def _without_deleted(self, guild_id: int, chosen: Policy) -> Policy:
        return chosen.changed({"channels": tuple(one for one in chosen.channels if not self.is_deleted(guild_id, one))})

    async def recent_policy(self, guild_id: int) -> Policy:
        """For choosing which buttons to offer. Whatever enforces the policy must read it afresh."""
        if (known := self._policies.get(guild_id)) is None:
            known = self._policies[guild_id] = await self.policy(guild_id)
        return known

    async def require_public_games(self, caller: Caller) -> None:
        """Raise Refused if the server keeps public games out of the caller's channel."""
        (await self.policy(caller.guild_id)).require_allowed(caller)

    async def set_policy(self, caller: Caller, changes: Mapping[str, Any]) -> Policy:
        require_manager(caller)
        async with self._database.write() as connection:
            chosen = policy.loads((await servers.lock(connection, caller.guild_id)).policy).changed(changes)
            await servers.change(connection, caller.guild_id, policy=chosen.dumps())
        chosen = self._policies[caller.guild_id] = self._without_deleted(caller.guild_id, chosen)
        return chosen

    async def language(self, guild_id: int) -> str | None:
        """The Discord locale that the server's managers chose for public messages, or None."""
        return await self._database.fetch(servers.language, guild_id)

    async def set_language(self, caller: Caller, language: str | None) -> None:
        await self._set(caller, language=language)
        self._tables.forget_names()

    async def timezone(self, guild_id: int) -> str | None:
        row = await self._database.fetch(servers.load, guild_id)
        return row.timezone if row else None

    async def set_timezone(self, caller: Caller, zone: str) -> None:
        await self._set(caller, timezone=zone)

    async def champion_role(self, guild_id: int) -> int | None:
        row = await self._database.fetch(servers.load, guild_id)
        return row.champion_role_id if row else None

    async def set_champion_role(self, caller: Caller, role_id: int | None) -> None:
        await self._set(caller, champion_role_id=role_id)

    async def made_role(self, guild_id: int) -> int | None:
        """The role that the bot last made for the champion, whether or not it is still used."""
        row = await self._database.fetch(servers.load, guild_id)
        return row.made_role_id if row else None

    async def set_made_role(self, caller: Caller, role_id: int) -> None:
        await self._set(caller, made_role_id=role_id, champion_role_id=role_id)

    async def champions(self, guild_id: int) -> Sequence[int]:
        """The people to whom the bot has given the champion's role."""
        async with self._database.read() as connection:
            return (await connection.scalars(marks.marked(guild_id, [marks.CHAMPION]))).all()

    async def set_champion(self, guild_id: int, user_id: int, champion: bool) -> None:
        await self._database.commit(marks.put, guild_id, user_id, marks.CHAMPION, champion)

    async def _set(self, caller: Caller, **values: object) -> None:
        require_manager(caller)
        async with self._database.write() as connection:
            await servers.lock(connection, caller.guild_id)
            await servers.change(connection, caller.guild_id, **values)

    async def daily_channel(self, guild_id: int) -> int | None:
        row = await self._database.fetch(servers.load, guild_id)
        return row.daily_channel_id if row else None

    async def set_daily_channel(self, guild_id: int, channel_id: int | None) -> None:
        async with self._database.write() as connection:
            await servers.lock(connection, guild_id)
            await servers.change(connection, guild_id, daily_channel_id=channel_id)

    async def daily_posts_due(self, shards: Shards, day: date) -> dict[int, int]:
        """Map server id to channel id, for the servers that have yet to get this day's post."""
        found = await self._database.fetch(servers.daily_posts_due, shards, day.toordinal())
        return {row.guild_id: row.daily_channel_id for row in found}

    async def claim_daily_post(self, guild_id: int, day: date) -> bool:
        return await self._database.commit(servers.claim_daily_post, guild_id, day.toordinal())

    async def joined(self, guild_id: int) -> bool:
        """Record that the bot is in this server. Returns True the first time, when a greeting is due."""
        async with self._database.write() as connection:
            row = await servers.lock(connection, guild_id)
            await servers.change(connection, guild_id, greeted=True, removed_at=None)
        return not row.greeted

    async def removed(self, guild_id: int) -> None:
        async with self._database.write() as connection:
            await servers.lock(connection, guild_id)
            await servers.change(connection, guild_id, removed_at=self._tables.now(), daily_channel_id=None)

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
