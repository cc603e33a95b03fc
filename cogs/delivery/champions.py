"""The champion's role, which passes to each tournament's winner."""

import logging

import discord

from bot.community.servers import Servers
from bot.errors import Refused
from cogs.delivery.calls import DiscordCalls
from cogs.delivery.departed_members import DepartedMembers
from cogs.delivery.failures import CallFailed

log = logging.getLogger(__name__)


def carries_power(role: discord.Role) -> bool:
    """Whether a role allows anything, in the server or in any one channel."""
    allowed = (channel.overwrites_for(role).pair()[0] for channel in role.guild.channels)
    return bool(role.permissions.value) or any(permissions.value for permissions in allowed)


def require_fit(role: discord.Role, manager: discord.Member) -> None:
    """Raise Refused unless the role is harmless, and the manager could give it by hand."""
    if role.is_default() or role.managed:
        raise Refused("role_not_givable")
    if carries_power(role):
        raise Refused("role_has_power")
    if manager.id != role.guild.owner_id and not (manager.guild_permissions.manage_roles and role < manager.top_role):
        raise Refused("role_above_you")


def obstacle(role: discord.Role) -> str | None:
    """The key of a sentence that says why the bot cannot give a role, if it cannot."""
    if carries_power(role):
        return "champion.has_power"
    if not role.guild.me.guild_permissions.manage_roles:
        return "champion.needs_permission"
    return None if role < role.guild.me.top_role else "champion.needs_higher_role"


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
        if problem := obstacle(role):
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
