"""Syncing the commands of an application that has an Entry Point command, which enabling Activities creates.

discord.py's tree cannot hold such a command, and its `AppCommand` drops the `handler` that makes it work.
"""

from typing import Any, Final

from discord import app_commands
from discord.http import Route

#: Discord's error code for a sync that would remove the command.
LEFT_OUT: Final = 50240
_ENTRY_POINT: Final = 4


async def sync_keeping_it(tree: app_commands.CommandTree[Any]) -> list[app_commands.AppCommand]:
    """Do as `tree.sync()` does, and send the Entry Point command back as Discord has it."""
    client, translator = tree.client, tree.translator
    route = Route("GET", "/applications/{application_id}/commands", application_id=client.application_id)
    registered = await client.http.request(route, params={"with_localizations": "true"})
    payload = [
        await command.get_translated_payload(tree, translator) if translator else command.to_dict(tree)
        for command in tree.get_commands()
    ]
    payload += [command for command in registered if command.get("type") == _ENTRY_POINT]
    synced = await client.http.bulk_upsert_global_commands(client.application_id, payload)
    return [app_commands.AppCommand(data=command, state=client._connection) for command in synced]
