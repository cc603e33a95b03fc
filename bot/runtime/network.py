"""Connecting to Discord: through a proxy if one is set, and with root certificates even where Python has none."""

import ssl
from pathlib import Path
from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

import aiohttp
import certifi
import discord
import yarl

from bot.internals import connection
from bot.runtime.settings import Settings


def proxy_for(address: str, settings: Settings) -> str | None:
    url = yarl.URL(address)
    if not settings.https_proxy or proxy_bypass_environment(f"{url.host}:{url.port}", {"no": settings.no_proxy or ""}):
        return None
    return settings.https_proxy.get_secret_value()


def trusted_roots() -> ssl.SSLContext:
    """A TLS context with the system's root certificates, or Mozilla's if there are none (python.org's macOS build)."""
    context, folder = ssl.create_default_context(), ssl.get_default_verify_paths().capath
    # Certificates in a folder are loaded on demand and are missing from the count, so look there too.
    if not context.cert_store_stats()["x509"] and not (folder and any(Path(folder).glob("*.0"))):
        context.load_verify_locations(certifi.where())
    context.set_alpn_protocols(["http/1.1"])
    return context


def route(client: discord.Client, settings: Settings) -> None:
    """Set up a client's connections. Call it on the event loop, before logging in."""
    connection.set_connector(client, lambda: aiohttp.TCPConnector(limit=0, ssl=trusted_roots()))
    if settings.https_proxy:
        connection.set_proxies(client, lambda address: proxy_for(address, settings))
