"""The calls that every move makes, without discord.py's parsing of what comes back, which nothing here reads.

They use its request layer, with its rate limits and errors. Every wire test of a move fails if that changes.
"""

import secrets
from collections.abc import Sequence
from typing import Any, Final

import aiohttp
import discord
from discord.http import HTTPClient, Route, handle_message_parameters
from discord.webhook.async_ import async_context, interaction_message_response_params

_CALLBACK: Final = "/interactions/{webhook_id}/{webhook_token}/callback"


class _InOnePiece:
    """Stands in for the session, to send a form as a single body.

    aiohttp writes each part's boundary, headers and data apart, which makes nine packets of a board.
    """

    def __init__(self, session: aiohttp.ClientSession, form: Sequence[dict[str, Any]]) -> None:
        self._session = session
        self._form = form

    def request(self, method: str, url: str, *, data: object, headers: dict[str, str], **rest: Any) -> object:
        boundary, pieces = secrets.token_hex(16), list[bytes]()
        for part in self._form:
            head = f'--{boundary}\r\nContent-Disposition: form-data; name="{part["name"]}"'
            if "filename" in part:  # always one of our own, so there is nothing to escape
                head += f'; filename="{part["filename"]}"\r\nContent-Type: {part["content_type"]}'
                pieces += f"{head}\r\n\r\n".encode(), part["value"].read(), b"\r\n"
            else:
                pieces.append(f"{head}\r\nContent-Type: application/json\r\n\r\n{part['value']}\r\n".encode())
        body = b"".join((*pieces, f"--{boundary}--\r\n".encode()))
        headers = headers | {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        return self._session.request(method, url, data=body, headers=headers, **rest)


def _connection(http: HTTPClient) -> dict[str, Any]:
    session = http._HTTPClient__session  # type: ignore[attr-defined]
    return {"session": session, "proxy": http.proxy, "proxy_auth": http.proxy_auth}


async def respond(http: HTTPClient, interaction_id: int | str, token: str, payload: dict[str, Any] | None) -> None:
    """Answer an interaction, and ask Discord for nothing back."""
    route = Route("POST", _CALLBACK, webhook_id=interaction_id, webhook_token=token)
    await async_context.get().request(route, payload=payload, **_connection(http))


async def update(interaction: discord.Interaction, parts: dict[str, Any]) -> None:
    """Answer a click by editing its message."""
    if parts["attachments"]:
        await interaction.response.edit_message(**parts)
        return
    kind, client = discord.InteractionResponseType.message_update.value, interaction.client
    params = interaction_message_response_params(type=kind, previous_allowed_mentions=client.allowed_mentions, **parts)
    await respond(client.http, interaction.id, interaction.token, params.payload)


async def edit_original(interaction: discord.Interaction, parts: dict[str, Any], *, picture: bool) -> int:
    """Edit the message that an interaction was answered with. Returns its id."""
    client = interaction.client
    with handle_message_parameters(previous_allowed_mentions=client.allowed_mentions, **parts) as params:
        connection = _connection(client.http)
        # A download can be large enough to be worth sending in pieces.
        if picture and params.multipart:
            connection["session"] = _InOnePiece(connection["session"], params.multipart)
        message = await async_context.get().edit_original_interaction_response(
            interaction.application_id,
            interaction.token,
            payload=params.payload,
            multipart=params.multipart,
            files=params.files,
            **connection,
        )
    return int(message["id"])
