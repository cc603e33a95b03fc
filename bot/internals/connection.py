"""Where discord.py connects to, and by what way."""

import copy
from collections.abc import Callable
from typing import Final

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket
from discord.http import HTTPClient, Route

DISCORDS_API: Final = Route.BASE
DISCORDS_GATEWAY: Final = str(DiscordWebSocket.DEFAULT_GATEWAY)


def api_address() -> str:
    return Route.BASE


def gateway_address() -> str:
    return str(DiscordWebSocket.DEFAULT_GATEWAY)


def set_addresses(api: str, gateway: str) -> None:
    """For the whole process."""
    Route.BASE, DiscordWebSocket.DEFAULT_GATEWAY = api, yarl.URL(gateway)


def set_connector(client: discord.Client, make: Callable[[], aiohttp.BaseConnector]) -> None:
    """A client takes one only as it is made, which may be before there is an event loop to make one on."""
    client.http.connector = client.http.connector or make()


def set_proxies(client: discord.Client, proxy_for: Callable[[str], str | None]) -> None:
    """discord.py has one proxy for calls and the gateway, and NO_PROXY may name only one of the two."""
    http = client.http
    http.proxy = proxy_for(api_address())

    async def ws_connect(url: str, *, compress: int = 0) -> aiohttp.ClientWebSocketResponse:
        gateway = copy.copy(http)
        gateway.proxy = proxy_for(url)
        return await HTTPClient.ws_connect(gateway, url, compress=compress)

    http.ws_connect = ws_connect  # type: ignore[method-assign]
