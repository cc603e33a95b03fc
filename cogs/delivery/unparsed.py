"""Released names, whose work is now done in `bot.internals`."""

from typing import Any

import discord

from bot.internals import unparsed
from bot.internals.interactions import respond_through as respond
from bot.internals.unparsed import update

__all__ = ["edit_original", "respond", "update"]


async def edit_original(interaction: discord.Interaction, parts: dict[str, Any], *, picture: bool) -> int:
    return await unparsed.edit_original(interaction, parts)
