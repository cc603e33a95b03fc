"""Turning a failure to reach Discord, or to be let in, into a message and an exit status."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from bot.cli.exits import BAD_CONFIGURATION, Stop
from bot.cli.logs import printable
from bot.internals.connection import api_address, gateway_address
from bot.runtime.network import proxy_for
from bot.runtime.settings import ENV_FILE, Settings


class GatewayUnreachable(Exception):
    """HTTP calls get through, but the first connection to the gateway did not. `__cause__` says why."""


@contextmanager
def discord_explained(settings: Settings) -> Iterator[None]:
    try:
        yield
    except (discord.LoginFailure, discord.ConnectionClosed) as error:
        raise _closed(getattr(error, "code", 4004)) from error
    except GatewayUnreachable as error:
        raise _unreachable(error.__cause__ or error, gateway_address(), settings) from error
    except (aiohttp.ClientError, discord.HTTPException, discord.RateLimited, TimeoutError, ConnectionError) as error:
        raise _unreachable(error, api_address(), settings) from error


def _closed(code: int) -> Stop:
    if code == 4004:
        return Stop(
            "Discord rejected DISCORD_TOKEN. On the Developer Portal's Bot page choose Reset Token, "
            f"and put the new one in {ENV_FILE.resolve()} or the environment.",
            BAD_CONFIGURATION,
        )
    if code in (4010, 4011):
        return Stop("Discord rejected the sharding. Set or raise SHARD_COUNT.", BAD_CONFIGURATION)
    return Stop(f"Discord closed the connection (code {code}).")


def _unreachable(error: BaseException, address: str, settings: Settings) -> Stop:
    if isinstance(error, discord.HTTPException) and _is_ban(error):
        remedy = (
            "Cloudflare has banned this machine's address from Discord, which on a shared host is often another "
            "bot's doing. A ban usually ends within a day. If it keeps coming back, ask the host for another "
            "address, or set HTTPS_PROXY."
        )
    elif isinstance(error, aiohttp.ClientConnectorCertificateError):
        remedy = (
            "Check this machine's clock. If its network inspects TLS, put the path of that network's root "
            "certificate in the environment variable SSL_CERT_FILE."
        )
    elif proxy := proxy_for(address, settings):
        remedy = f"Check the proxy in HTTPS_PROXY ({proxy}), or list the host in NO_PROXY."
    else:
        remedy = "Check this machine's network. If it needs a proxy, set HTTPS_PROXY."
    cause = printable(str(error)).strip().rstrip(".")[:300] or "it did not answer"
    return Stop(printable(f"Discord cannot be reached at {address}: {cause}.\n{remedy}"))


def _is_ban(error: discord.HTTPException) -> bool:
    """Discord's own rate limits carry a Via header, and its other refusals are JSON."""
    if error.status == 429:
        return "Via" not in error.response.headers or "<html" in error.text.lower()
    return error.status == 403 and "cloudflare" in error.text.lower()
