"""Setting the addresses, connector and proxies that discord.py connects with."""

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
    """Set the API and gateway addresses, for the whole process."""
    Route.BASE, DiscordWebSocket.DEFAULT_GATEWAY = api, yarl.URL(gateway)


def set_connector(client: discord.Client, make: Callable[[], aiohttp.BaseConnector]) -> None:
    """Set the connector late. The public way is the client's constructor, which may run before any event loop."""
    client.http.connector = client.http.connector or make()


def set_proxies(client: discord.Client, proxy_for: Callable[[str], str | None]) -> None:
    """Choose proxies for the API and the gateway apart. discord.py has one, but NO_PROXY may name only one host."""
    http = client.http
    http.proxy = proxy_for(api_address())

    async def ws_connect(url: str, *, compress: int = 0) -> aiohttp.ClientWebSocketResponse:
        gateway = copy.copy(http)
        gateway.proxy = proxy_for(url)
        return await HTTPClient.ws_connect(gateway, url, compress=compress)

    http.ws_connect = ws_connect  # type: ignore[method-assign]
