"""The gateway's events before discord.py parses them, and its heartbeats."""

import logging
import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import discord
from discord.gateway import DiscordWebSocket

log = logging.getLogger(__name__)

Parser = Callable[[Any], None]


def survive_bad_events(client: discord.Client) -> None:
    """Log and skip events that discord.py cannot parse. The error would end the connection, and the process."""
    parsers = client._connection.parsers
    for event in parsers.keys() - {"READY"}:  # the bot cannot go on without READY
        parsers[event] = partial(_parse_or_log, event, parsers[event])


def intercept(client: discord.Client, event: str, handle: Callable[[Parser, Any], None]) -> None:
    """Send each `event` to `handle`, along with discord.py's own parser, which `handle` may call."""
    parse = getattr(client._connection, f"parse_{event.lower()}")
    client._connection.parsers[event] = partial(_parse_or_log, event, partial(handle, parse))


def _parse_or_log(event: str, parse: Parser, data: Any) -> None:
    try:
        parse(data)
    except Exception:
        log.exception("A %s event could not be read, and is skipped", event)  # never log the data: it can hold a hand


def sockets(client: discord.Client, shards: Iterable[int]) -> list["Socket"]:
    """The gateway connections of these shards. Under a simulator there are none."""
    found = (client._get_websocket(shard_id=shard) for shard in shards)
    return [Socket(socket) for socket in found if isinstance(socket, DiscordWebSocket)]


class Socket:
    """One shard's connection."""

    def __init__(self, socket: DiscordWebSocket) -> None:
        self._socket = socket

    @property
    def last_heard(self) -> float:
        """When the gateway last sent anything, by `time.perf_counter`."""
        return self._socket._keep_alive._last_recv if self._socket._keep_alive else -math.inf

    async def send_heartbeat(self) -> None:
        if self._socket._keep_alive:
            await self._socket.send_heartbeat(self._socket._keep_alive.beat())
