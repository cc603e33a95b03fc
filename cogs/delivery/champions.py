"""The champion's role, which passes to each tournament's winner."""

import logging

import discord

from bot.app import FanTanBot
from bot.community.champions import Holding
from bot.community.servers import Servers, require_manager
from bot.errors import Refused
from bot.tables.table import Caller
from cogs.background.worker import TryAgain
from cogs.delivery.calls import DiscordCalls
from cogs.delivery.departed_members import DepartedMembers
from cogs.delivery.failures import CallFailed, Failure, tolerating

log = logging.getLogger(__name__)

#: The servers in which a role is being made now, so that a double tap makes one.
_making: set[int] = set()


def carries_power(role: discord.Role) -> bool:
    """Whether a role allows anything, in the server or in any one channel."""
    allowed = (channel.overwrites_for(role).pair()[0] for channel in role.guild.channels)
    return bool(role.permissions.value) or any(permissions.value for permissions in allowed)


def _is_hidden(channel: discord.abc.GuildChannel) -> bool:
    """Whether Discord withholds a channel's overwrites. It then sends just one, which lets nobody view it."""
    inside = channel.channels if isinstance(channel, discord.CategoryChannel) else []
    return not any(one.permissions_for(channel.guild.me).view_channel for one in (channel, *inside))


def _is_unchecked(role: discord.Role, made_id: int | None) -> bool:
    """Whether a role may be the key to a channel that the bot cannot see. The role that the bot made began as none."""
    return role.id != made_id and any(map(_is_hidden, role.guild.channels))


def require_fit(role: discord.Role, manager: discord.Member, made_id: int | None) -> None:
    """Raise Refused unless the role is known to be harmless, and the manager could give it by hand."""
    if role.is_default() or role.managed:
        raise Refused("role_not_givable")
    if carries_power(role):
        raise Refused("role_has_power")
    if manager.id != role.guild.owner_id and not (manager.guild_permissions.manage_roles and role < manager.top_role):
        raise Refused("role_above_you")
    if _is_unchecked(role, made_id):
        raise Refused("role_unchecked")


def obstacle(role: discord.Role, made_id: int | None) -> str | None:
    """The key of a sentence that says why the bot cannot give a role, if it cannot."""
    if carries_power(role):
        return "champion.has_power"
    if _is_unchecked(role, made_id):
        return "champion.unchecked"
    if not role.guild.me.guild_permissions.manage_roles:
        return "champion.needs_permission"
    return None if role < role.guild.me.top_role else "champion.needs_higher_role"


async def make_role(
    servers: Servers, calls: DiscordCalls, caller: Caller, manager: discord.Member, name: str
) -> discord.Role:
    """Make a role with no permissions the champion's role. The one made before is used, if it is still harmless."""
    require_manager(caller)
    guild = manager.guild
    if not manager.guild_permissions.manage_roles:
        raise Refused("you_cannot_make_roles")
    if not guild.me.guild_permissions.manage_roles:
        raise Refused("cannot_make_roles")
    if guild.id in _making:
        raise Refused("making_role")
    _making.add(guild.id)
    try:
        made_id = (await servers.stored(guild.id)).made_role_id
        # A role that was made a moment ago may not be in the cache yet.
        role = discord.utils.get(await calls.as_bot(guild.fetch_roles()), id=made_id) if made_id else None
        if role is None or carries_power(role):
            role = await calls.as_bot(guild.create_role(name=name, permissions=discord.Permissions.none()))
        else:
            require_fit(role, manager, made_id)
        await servers.set(caller, made_role_id=role.id, champion_role_id=role.id)
    except CallFailed as failed:
        log.warning("A champion's role was not made (%s)", failed)
        raise Refused("role_not_made") from failed
    finally:
        _making.remove(guild.id)
    return role


class ChampionsRole:
    def __init__(self, bot: FanTanBot, calls: DiscordCalls, members: DepartedMembers) -> None:
        self._bot = bot
        self._servers, self._champions = bot.services.servers, bot.services.champions
        self._calls = calls
        self._members = members

    async def obstacle_in(self, guild_id: int) -> str | None:
        guild, server = self._bot.get_guild(guild_id), await self._servers.stored(guild_id)
        role = guild.get_role(server.champion_role_id or 0) if guild else None
        return obstacle(role, server.made_role_id) if role else None

    async def bring_up_to_date(self, guild_id: int) -> None:
        """Give the role to those who should have it, and take it from all others to whom the bot has given one."""
        if (guild := self._bot.get_guild(guild_id)) and guild.unavailable:
            raise TryAgain("its server is unavailable")
        to_give, to_take = await self._champions.to_give_and_take(guild_id)
        try:
            for holding in to_take:
                await self._take(guild, holding)
        finally:  # a role that cannot be taken does not keep it from the winner
            if guild and to_give and not await self.obstacle_in(guild_id):
                for holding in to_give:
                    await self._give(guild, holding)

    async def _take(self, guild: discord.Guild | None, holding: Holding) -> None:
        """If the bot may not take a role, it does once it may. But an erased person's id is not kept for that."""
        role, erased = guild and guild.get_role(holding.role_id), await self._champions.is_erased(holding)
        if role and role.guild.me.guild_permissions.manage_roles and role < role.guild.me.top_role:
            with tolerating(*[Failure.FORBIDDEN, Failure.REJECTED] * erased):
                if member := await self._members.member(role.guild, holding.user_id):
                    await self._calls.as_bot(member.remove_roles(role))
        elif (role or not guild) and not erased:
            return
        await self._champions.note_taken(holding)

    async def _give(self, guild: discord.Guild, holding: Holding) -> None:
        if role := guild.get_role(holding.role_id):
            if member := await self._members.member(guild, holding.user_id):
                await self._champions.note_given(holding, confirmed=False)
                await self._calls.as_bot(member.add_roles(role))
                await self._champions.note_given(holding, confirmed=True)
            else:
                await self._champions.note_departed(holding)
