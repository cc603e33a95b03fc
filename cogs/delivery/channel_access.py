"""What the bot can do in the channel that an interaction came from."""

from dataclasses import dataclass
from typing import Final

import discord

from bot.internals import interactions
from bot.runtime.installs import PERMISSIONS
from bot.tables.table import DIRECT_MESSAGES

#: The permissions that a board needs. It works without pictures, so Attach Files is not among them.
_NEEDED: Final = [name for name, wanted in PERMISSIONS if wanted and name not in ("read_messages", "attach_files")]


@dataclass(frozen=True, slots=True)
class ChannelAccess:
    #: The id for leaderboards: the server's, 0 in the bot's own DM, or minus the id of any other DM or group.
    guild_id: int
    channel_id: int
    #: A reply-only chat: the bot can answer interactions here, but cannot post or edit with its own token.
    tokens_only: bool = False
    #: Discord makes every answer to this person private.
    private_only: bool = False
    can_embed: bool = True
    can_upload: bool = True
    can_open_thread: bool = False
    #: Permissions that a board needs and the bot lacks here. A moderator could grant them.
    missing: tuple[str, ...] = ()

    @property
    def shows_board(self) -> bool:
        """Whether a public embed can be shown here at all."""
        return self.can_embed and not self.private_only and not self.missing

    @property
    def can_post(self) -> bool:
        """Whether the bot can post, ping and edit by message id, without an interaction to answer."""
        return not self.tokens_only and not self.missing

    @classmethod
    def of(cls, interaction: discord.Interaction) -> "ChannelAccess":
        channel_id = interaction.channel_id or 0
        user_install = interactions.is_user_install(interaction)
        if interaction.guild_id is None:
            if interaction.context.private_channel:
                return cls(-channel_id, channel_id, tokens_only=True)
            return cls(DIRECT_MESSAGES, channel_id, tokens_only=user_install)

        granted, channel = interaction.app_permissions, interaction.channel
        if granted.administrator:
            granted = discord.Permissions.all()
        tokens_only = user_install or not _is_present(interaction, granted)
        unneeded = "send_messages" if isinstance(channel, discord.Thread) else "send_messages_in_threads"
        needed = () if tokens_only else ("view_channel", *(name for name in _NEEDED if name != unneeded))
        threads = granted.create_public_threads and granted.send_messages_in_threads
        own = interaction.permissions
        return cls(
            interaction.guild_id,
            channel_id,
            tokens_only=tokens_only,
            private_only=user_install and not (own.use_external_apps or own.administrator),
            can_embed=granted.embed_links,
            can_upload=granted.attach_files,
            can_open_thread=threads and not tokens_only and isinstance(channel, discord.TextChannel),
            missing=tuple(name for name in needed if not getattr(granted, name)),
        )


def _is_present(interaction: discord.Interaction, granted: discord.Permissions) -> bool:
    """Whether the bot is in the channel. The gateway lists only its own servers, and private threads it can see."""
    guild, channel = interaction.client.get_guild(interaction.guild_id or 0), interaction.channel
    if guild and isinstance(channel, discord.Thread) and channel.is_private():
        return granted.manage_threads or guild.get_thread(channel.id) is not None
    return guild is not None
