"""The two calls that every move makes, without discord.py's parsing of the messages that come back.

They use its request layer, with its rate limits and errors. Every wire test of a move fails if that changes.
"""

from typing import Any

import discord
from discord.http import handle_message_parameters
from discord.webhook.async_ import async_context, interaction_message_response_params

from bot.internals.interactions import connection_of, respond


async def update(interaction: discord.Interaction, parts: dict[str, Any]) -> None:
    """Answer a click by editing its message."""
    if parts["attachments"]:
        await interaction.response.edit_message(**parts)
        return
    kind, client = discord.InteractionResponseType.message_update.value, interaction.client
    params = interaction_message_response_params(type=kind, previous_allowed_mentions=client.allowed_mentions, **parts)
    await respond(client, interaction.id, interaction.token, params.payload)


async def edit_original(interaction: discord.Interaction, parts: dict[str, Any]) -> int:
    """Edit the message that an interaction was answered with. Returns its id."""
    client = interaction.client
    with handle_message_parameters(previous_allowed_mentions=client.allowed_mentions, **parts) as params:
        message = await async_context.get().edit_original_interaction_response(
            interaction.application_id,
            interaction.token,
            payload=params.payload,
            multipart=params.multipart,
            files=params.files,
            **connection_of(client.http),
        )
    try:
        return int(message["id"])
    except (LookupError, TypeError, ValueError) as error:
        raise ConnectionError("its reply could not be read") from error
