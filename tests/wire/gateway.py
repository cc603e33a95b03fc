"""The gateway half of a loopback stand-in for Discord: just the events that the bot uses."""

import asyncio
import json
import secrets
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import web

TOKEN = "stand-in.bot.token"
BOT = {"id": "4242", "username": "Fan-Tan", "discriminator": "0", "avatar": None, "bot": True}


@dataclass
class Session:
    shard: tuple
    socket: web.WebSocketResponse
    sequence: int = 0
    sent: deque = field(default_factory=lambda: deque(maxlen=500))

    async def send(self, event, data):
        self.sequence += 1
        frame = json.dumps({"op": 0, "t": event, "s": self.sequence, "d": data})
        self.sent.append((self.sequence, frame))
        with suppress(ConnectionError, RuntimeError):
            await self.socket.send_str(frame)

    def owns(self, guild_id):
        return (guild_id >> 22) % self.shard[1] == self.shard[0]


class Gateway:
    def __init__(self):
        self.url = None
        self.guilds = set()
        #: The servers that are down, and the locales of any servers that are not in English.
        self.unavailable, self.locales = set(), {}
        #: Seconds between READY and the description of the servers.
        self.guilds_follow_in = 0
        self.sessions = {}
        self.resumes = 0
        self._logging_in = []
        #: A close code to answer IDENTIFY with.
        self.reject_with = None
        #: While this event is clear, gateway packets and REST calls are held up, but no connection is closed.
        self.flowing = asyncio.Event()
        self.flowing.set()

    def connected(self, guild_id):
        return any(session.owns(guild_id) and not session.socket.closed for session in self.sessions.values())

    async def send(self, guild_id, event, data):
        """An event sent during an outage is lost: a click can then only fail."""
        for session in list(self.sessions.values()):
            if session.owns(guild_id) and self.flowing.is_set() and guild_id not in self.unavailable:
                await session.send(event, data)

    async def take_down(self, guild_id):
        await self.send(guild_id, "GUILD_DELETE", {"id": str(guild_id), "unavailable": True})
        self.unavailable.add(guild_id)

    async def bring_back(self, guild_id):
        self.unavailable.discard(guild_id)
        await self.send(guild_id, "GUILD_CREATE", self._described(guild_id))

    def _described(self, guild_id):
        about = {"name": "Club", "member_count": 9, "preferred_locale": self.locales.get(guild_id, "en-US")}
        return about | {"id": str(guild_id), "unavailable": False}

    async def drop(self):
        for session in list(self.sessions.values()):
            await session.socket.close(code=4000)

    async def serve(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        with suppress(ConnectionError):
            async for frame in socket:
                if frame.type is web.WSMsgType.TEXT:
                    await self._receive(socket, frame.json())
        return socket

    async def _receive(self, socket, message):
        op, data = message["op"], message.get("d")
        await self.flowing.wait()
        if op == 1:
            await asyncio.sleep(0.01)  # discord.py misreads an acknowledgement that beats its own bookkeeping
            await socket.send_json({"op": 11})
        elif op == 2 and (data["token"] != TOKEN or self.reject_with):
            await socket.close(code=self.reject_with or 4004)
        elif op == 2:
            # The log-in runs in its own task, so that this loop goes on answering heartbeats.
            self._logging_in.append(asyncio.create_task(self._identify(socket, tuple(data.get("shard", (0, 1))))))
        elif op == 6:
            session = self.sessions[data["session_id"]]
            session.socket, self.resumes = socket, self.resumes + 1
            for sequence, frame in list(session.sent):
                if sequence > data["seq"]:
                    await socket.send_str(frame)
            await session.send("RESUMED", {})

    async def _identify(self, socket, shard):
        name, session = secrets.token_hex(8), Session(shard, socket)
        guilds = [guild for guild in self.guilds if session.owns(guild)]
        ready = {"v": 10, "user": BOT, "session_id": name, "resume_gateway_url": self.url, "shard": list(shard)}
        listed = [{"id": str(guild), "unavailable": True} for guild in guilds]
        await session.send("READY", ready | {"guilds": listed, "application": {"id": BOT["id"], "flags": 0}})
        await asyncio.sleep(self.guilds_follow_in)
        for guild in set(guilds) - self.unavailable:
            await session.send("GUILD_CREATE", self._described(guild))
        self.sessions = {key: old for key, old in self.sessions.items() if old.shard != shard} | {name: session}
