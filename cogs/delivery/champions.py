"""The champion's role, which passes to each tournament's winner."""

import logging

import discord

from bot.community.servers import Servers, require_manager
from bot.errors import Refused
from bot.tables.table import Caller
from cogs.delivery.calls import DiscordCalls
from cogs.delivery.departed_members import DepartedMembers
from cogs.delivery.failures import CallFailed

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
        made_id = await servers.made_role(guild.id)
        # A role that was made a moment ago may not be in the cache yet.
        role = discord.utils.get(await calls.make(guild.fetch_roles()), id=made_id) if made_id else None
        if role is None or carries_power(role):
            role = await calls.make(guild.create_role(name=name, permissions=discord.Permissions.none()))
        else:
            require_fit(role, manager, made_id)
        await servers.set_made_role(caller, role.id)
    except CallFailed as failed:
        log.warning("A champion's role was not made (%s)", failed)
        raise Refused("role_not_made") from failed
    finally:
        _making.remove(guild.id)
    return role


class ChampionsRole:
    def __init__(self, servers: Servers, calls: DiscordCalls, members: DepartedMembers) -> None:
        self._servers = servers
        self._calls = calls
        self._members = members

    async def pass_to(self, guild: discord.Guild, winners: tuple[int, ...]) -> str | None:
        """Move the role to the winners, if the server has one. Returns the key of what went wrong, if anything did."""
        role = guild.get_role(await self._servers.champion_role(guild.id) or 0)
        if role is None or not winners:
            return None
        if problem := obstacle(role, await self._servers.made_role(guild.id)):
            return problem
        try:
            for user_id in (*winners, *set(await self._servers.champions(guild.id)).difference(winners)):
                if member := await self._members.member(guild, user_id):
                    await self._calls.make(member.add_roles(role) if user_id in winners else member.remove_roles(role))
                await self._servers.set_champion(guild.id, user_id, user_id in winners)
        except CallFailed as failed:
            log.warning("A champion's role was not passed on (%s)", failed)
            return "champion.failed"
        return None
