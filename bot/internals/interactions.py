"""Reading an interaction's private fields, and using an interaction token without a parsed interaction."""

from typing import Any, Final

import discord
from discord.http import HTTPClient, Route
from discord.webhook.async_ import async_context

_USER_INSTALL: Final = 1
_CALLBACK: Final = "/interactions/{webhook_id}/{webhook_token}/callback"


def is_user_install(interaction: discord.Interaction) -> bool:
    """Whether the app is here only by a user install. discord.py's test fails if the clicker is not the installer."""
    return interaction._integration_owners.keys() == {_USER_INSTALL}


def role_ids(interaction: discord.Interaction) -> frozenset[int]:
    """The user's role ids. `Member.roles` lists only cached roles, and none is cached where the bot is not a member."""
    return frozenset(interaction.user._roles if isinstance(interaction.user, discord.Member) else ())


def revive(client: discord.Client, token: str, channel_id: int) -> discord.Interaction:
    """Rebuild just enough of an interaction from before a restart to use its token."""
    data: Any = {"id": 0, "type": 2, "version": 1, "token": token, "attachment_size_limit": 0}
    interaction = discord.Interaction(data=data | {"application_id": client.application_id}, state=client._connection)
    interaction.channel = client.get_partial_messageable(channel_id)  # type: ignore[assignment]
    return interaction


async def respond(
    client: discord.Client, interaction_id: int | str, token: str, payload: dict[str, Any] | None
) -> None:
    """Answer an interaction by its id and token, so that neither it nor Discord's reply need be parsed."""
    route = Route("POST", _CALLBACK, webhook_id=interaction_id, webhook_token=token)
    await async_context.get().request(route, payload=payload, **connection_of(client.http))


def connection_of(http: HTTPClient) -> dict[str, Any]:
    session = http._HTTPClient__session  # type: ignore[attr-defined]
    return {"session": session, "proxy": http.proxy, "proxy_auth": http.proxy_auth}
