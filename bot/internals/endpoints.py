"""Calls that discord.py offers only on objects which the bot does not always have."""

from collections.abc import Mapping
from typing import Any

import discord


async def log_in_limits(client: discord.Client) -> Mapping[str, Any]:
    """Discord's `session_start_limit`. Only a sharded client has a public method for it."""
    return (await client.http.get_bot_gateway())[2]


async def start_thread(client: discord.Client, channel_id: int, message_id: int, name: str) -> None:
    """Start a thread on a message. `Message.create_thread` would need the server to be cached."""
    await client.http.start_thread_with_message(channel_id, message_id, name=name, auto_archive_duration=1440)
