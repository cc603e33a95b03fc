"""Released names, which the bot itself no longer uses."""

from typing import Any

import discord

from bot.internals.interactions import respond_through as respond

__all__ = ["edit_original", "respond", "update"]


async def update(interaction: discord.Interaction, parts: dict[str, Any]) -> None:
    await interaction.response.edit_message(**parts)


async def edit_original(interaction: discord.Interaction, parts: dict[str, Any], *, picture: bool) -> int:
    return (await interaction.edit_original_response(**parts)).id
