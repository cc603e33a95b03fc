"""The REST half of a loopback stand-in for Discord: rate limits, the 3-second deadline, token expiry, faults."""

import asyncio
import json
import math
import re
import secrets
import time
from collections import Counter
from dataclasses import dataclass, field
from fnmatch import fnmatch

from aiohttp import web

from tests.wire.gateway import BOT, TOKEN
from tests.wire.messages import EPHEMERAL, LOADING, Failed, Messages

#: (requests, seconds). Starting a thread is as publicly reported. No figure is published for uploading emojis.
BUCKETS = {
    "channels": (5, 5.0), "webhooks": (5, 2.0), "global": (50, 1.0), "threads": (50, 300.0), "emojis": (50, 40.0),
}  # fmt: skip
ENTRY_POINT = 4


class Lost(Exception):
    """The connection is reset, with no response."""


@dataclass
class Fault:
    method: str
    pattern: str
    status: int
    code: int
    times: float
    delay: float
    lose: str | None
    uploads: bool
    reply: object
    body: dict


@dataclass
class Interaction:
    id: int
    user: int
    guild: int
    channel: int
    source: dict | None
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    sent_at: float = field(default_factory=time.monotonic)
    #: Seconds until the bot acknowledged the interaction.
    took: float | None = None
    deferred: bool = False
    original: dict | None = None
    #: The follow-ups that the bot may still send, and whether all of its answers are made private.
    follow_ups_left: float = math.inf
    forced_private: bool = False
    #: Set to the first message that the bot sent or edited in answer.
    answer: asyncio.Future = field(default_factory=asyncio.Future)


class StandIn(Messages):
    def __init__(self):
        super().__init__()
        self.buckets = dict(BUCKETS)
        #: The threads that the bot has started, by id.
        self.threads = {}
        self.token_life = 900
        self.log_ins_left = 1000
        self.interactions = {}
        self.threads_left = 1000
        #: People who are no longer members of any server.
        self.departed = set()
        #: The application's global commands.
        self.commands = []
        #: Calls by (method, first part of the path, status).
        self.calls = Counter()
        self._faults = []
        self._windows = {}

    async def __aenter__(self):
        app = web.Application(client_max_size=10 << 20)
        app.add_routes([web.get("/gateway", self.gateway.serve), web.route("*", "/api/v10/{path:.*}", self._serve)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        port = self._runner.addresses[0][1]
        self.api_url, self.gateway.url = f"http://127.0.0.1:{port}/api/v10", f"ws://127.0.0.1:{port}/gateway"
        return self

    async def __aexit__(self, *_):
        self.gateway.flowing.set()
        await self.gateway.drop()
        await self._runner.cleanup()

    def count(self, *, method=None, area=None, status=None):
        wanted = (method, area, status)
        return sum(n for key, n in self.calls.items() if all(w in (None, k) for w, k in zip(wanted, key, strict=True)))

    def fail(
        self, method, pattern, status=0, code=0, *, times=1, delay=0.0, lose=None, uploads=False, reply=None, **body
    ):
        """Make matching calls fail, or with no status only wait `delay` seconds.

        `lose` is "request" or "response", which differ in whether the call takes effect. With `uploads`, only calls
        that carry a file match. With `reply`, the call takes effect and is answered with that.
        """
        self._faults.append(Fault(method, pattern, status, code, times, delay, lose, uploads, reply, body))

    def mend(self):
        self._faults.clear()

    def enable_activities(self, **changes):
        """As the portal does, add an Entry Point command, which a sync may not leave out. Returns it."""
        launch = {"type": ENTRY_POINT, "name": "launch", "description": "Launch an activity", "handler": 2}
        known = {"id": "2", "application_id": BOT["id"], "integration_types": [0], "contexts": [0, 1, 2]}
        self.commands.append(launch | known | changes)
        return self.commands[-1]

    def expire_tokens(self):
        """As if 15 minutes had passed since every click so far."""
        for interaction in self.interactions.values():
            interaction.sent_at -= self.token_life

    async def _serve(self, request):
        method, path, headers = request.method, request.match_info["path"], {"Via": "1.1 stand-in"}
        try:
            body, files = await _read(request)
        except (ConnectionError, ValueError):  # the bot was killed in mid-request
            return web.Response(status=400)
        await self.gateway.flowing.wait()
        try:
            spoilt = await self._inject(method, path, files)
            area = path.split("/")[0]
            if area not in ("interactions", "webhooks"):
                if request.headers.get("Authorization") != f"Bot {TOKEN}":
                    raise Failed(401, 0, "401: Unauthorized")
                self._spend("global", "global", headers)
            if method == "POST" and path.endswith(("/threads", "/emojis")):
                area = path.split("/")[-1]
            if area in self.buckets:
                self._spend(area, (method, area, *path.split("/")[1:3]), headers)
            status, result = 200, await self._route(method, path, body, files)
            if method == "GET" and path.endswith("/commands") and request.query.get("with_localizations") != "true":
                result = [{key: one[key] for key in one if not key.endswith("_localizations")} for one in result]
            if spoilt and spoilt.lose:
                raise Lost
            result = spoilt.reply if spoilt else result
        except Failed as failure:
            status, result = failure.status, failure.body
        except Lost:
            status, result = 0, None
            if request.transport:
                request.transport.abort()
        self.calls[method, path.split("/")[0], status] += 1
        if result is None or (path.endswith("/callback") and status == 200 and "with_response" not in request.query):
            return web.Response(status=204, headers=headers)
        return web.Response(
            body=json.dumps(result), status=status, headers=headers | {"Content-Type": "application/json"}
        )

    async def _inject(self, method, path, files):
        """Returns the fault that is to spoil the response, if any."""
        for fault in list(self._faults):
            matches = fnmatch(method, fault.method) and fnmatch(path, fault.pattern) and (files or not fault.uploads)
            if fault.times and matches:
                fault.times -= 1
                await asyncio.sleep(fault.delay)
                if fault.status:
                    raise Failed(fault.status, fault.code, **{"retry_after": 0.2} | fault.body)
                if fault.lose == "request":
                    raise Lost
                if fault.lose or fault.reply is not None:
                    return fault
        return None

    def _spend(self, area, key, headers):
        (limit, seconds), now = self.buckets[area], time.monotonic()
        used, resets = self._windows.get(key, (0, 0))
        used, resets = self._windows[key] = (used + 1, resets) if now < resets else (1, now + seconds)
        if area != "global":
            headers["X-RateLimit-Limit"], headers["X-RateLimit-Remaining"] = str(limit), str(max(limit - used, 0))
            headers["X-RateLimit-Reset-After"], headers["X-RateLimit-Bucket"] = f"{resets - now:.3f}", key[0] + area
            headers["X-RateLimit-Reset"] = f"{time.time() + resets - now:.3f}"
        if used > limit:
            failure = Failed(429, 0, "You are being rate limited.")
            failure.body |= {"retry_after": resets - now, "global": area == "global"}
            raise failure

    async def _route(self, method, path, body, files):
        match method, *path.split("/"):
            case "POST", "interactions", _, token, "callback":
                return await self._callback(self.interactions[token], body, files)
            case _, "webhooks", _, token, *rest:
                return await self._webhook(method, self.interactions[token], rest, body, files)
            case _, "channels", channel, *_ if int(channel) in self.closed_to_bot:
                self.violations.append(f"the bot's own token was used where it has no access: {method} {path}")
                raise Failed(403, 50001)
            case "POST", "channels", channel, "messages", message, "threads":
                return await self._start_thread(self._find(int(channel), message), body)
            case _, "channels", channel, "messages", *rest:
                return await self._channel(method, int(channel), rest, body, files)
            case "GET", "channels", thread if int(thread) in self.threads:
                return self.threads[int(thread)]
            case "PATCH", "channels", thread if int(thread) in self.threads:
                self.threads[int(thread)]["thread_metadata"] |= body
                return self.threads[int(thread)]
            case "DELETE", "channels", _:  # the invite link does not ask for Manage Threads
                raise Failed(403, 50013, "Missing Permissions")
            case "GET", "guilds", _, "members", user:
                if int(user) in self.departed:
                    raise Failed(404, 10007)
                return {"user": BOT | {"id": user, "bot": False}, "roles": [], "flags": 0}
            case "GET", "users", "@me":
                return BOT
            case "GET", "oauth2", "applications", "@me":
                about = {"name": "Fan-Tan", "description": "", "icon": None, "verify_key": "", "owner": BOT, "flags": 0}
                return about | {"id": BOT["id"], "bot_public": True, "bot_require_code_grant": False}
            case "GET", "gateway", "bot":
                limit = {"total": 1000, "remaining": self.log_ins_left, "reset_after": 3_600_000, "max_concurrency": 1}
                return {"url": self.gateway.url, "shards": 1, "session_start_limit": limit}
            case "GET", "applications", _, "commands":
                return self.commands
            case "PUT", "applications", _, "commands":
                return self._overwrite_commands(body)
            case "GET", "applications", _, "emojis":
                return {"items": self.emojis}
            case "POST", "applications", _, "emojis":
                await asyncio.sleep(0.03)  # with no delay at all, one upload after another would pass the global limit
                if any(emoji["name"] == body["name"] for emoji in self.emojis):
                    raise Failed(400, 50035, "Invalid Form Body")
                self.emojis.append({"id": str(self.snowflake()), "name": body["name"]})
                return self.emojis[-1]
        self.violations.append(f"unknown route: {method} {path}")
        raise Failed(404, 0)

    def _overwrite_commands(self, commands):
        had, has = (any(one.get("type") == ENTRY_POINT for one in listed) for listed in (self.commands, commands))
        if had and not has:
            raise Failed(400, 50240, "You cannot remove this app's Entry Point command in a bulk update operation.")
        self.commands = [{"description": "", "id": "1"} | one | {"application_id": BOT["id"]} for one in commands]
        return self.commands

    async def _callback(self, interaction, body, files):
        took = time.monotonic() - interaction.sent_at
        if interaction.took is not None:
            raise Failed(400, 40060)
        if took > 3:
            raise Failed(404, 10062)
        kind, data = body["type"], body.get("data") or {}
        if kind in (4, 5):
            data = data if kind == 4 else {"flags": data.get("flags", 0) | LOADING}
            interaction.original = self._new(interaction.channel, data, files, interaction)
        else:
            interaction.original = interaction.source
            if kind == 7:
                self._change(interaction.source, data, files)
            self._look_at(interaction.source)
        interaction.took, interaction.deferred = took, kind in (5, 6)
        if kind != 6:
            await self._announce("MESSAGE_UPDATE" if kind == 7 else "MESSAGE_CREATE", interaction.original)
        result = {
            "interaction": {"id": str(interaction.id), "type": 3, "response_message_id": interaction.original["id"]}
        }
        if not interaction.deferred:
            _answer(interaction, interaction.original)
            result["resource"] = {"type": kind, "message": interaction.original}
        return result

    async def _webhook(self, method, interaction, rest, body, files):
        if interaction.took is None:
            raise Failed(404, 10015)
        if time.monotonic() - interaction.sent_at > self.token_life:
            raise Failed(401, 50027)
        if method == "POST" and not interaction.original["flags"] & LOADING:
            if interaction.follow_ups_left <= 0:
                self.violations.append("a sixth follow-up")
                raise Failed(400, 40094)
            message = self._new(interaction.channel, body, files, interaction)
            interaction.follow_ups_left -= 1
            return _answer(interaction, await self._announce("MESSAGE_CREATE", message))
        # A follow-up to a "thinking" message edits it instead, and so has its audience whatever the flags say.
        target = interaction.original["id"] if method == "POST" or rest[1] == "@original" else rest[1]
        message = self._find(interaction.channel, target)
        if message is not interaction.original and message["by"] != interaction.id:
            raise Failed(404, 10008)
        if method == "GET":
            return message
        if method == "DELETE":
            return await self.delete(message)
        return _answer(interaction, await self._edit(message, body, files))

    async def _channel(self, method, channel, rest, body, files):
        if channel not in self.guild_of:
            raise Failed(404, 10003, "Unknown Channel")
        if method == "GET":
            public = [message for message in self.channels[channel].values() if not message["flags"] & EPHEMERAL]
            return public[:-9:-1]
        if method == "POST":
            return await self._post(channel, body, files)
        message = self._find(channel, rest[0])
        if message["flags"] & EPHEMERAL:
            raise Failed(404, 10008)
        return await (self.delete(message) if method == "DELETE" else self._edit(message, body, files))

    async def _start_thread(self, message, body):
        thread, parent = int(message["id"]), int(message["channel_id"])
        if thread in self.guild_of:
            raise Failed(400, 160004)
        if message["flags"] & EPHEMERAL or not 1 <= len(body["name"]) <= 100:
            self.violations.append(("a thread cannot be started so", body))
            raise Failed(400, 50035)
        if self.threads_left <= 0:
            raise Failed(400, 160006)
        self.threads_left -= 1
        guild = self.guild_of[thread] = self.guild_of[parent]
        made = self.threads[thread] = thread_payload(thread, guild, parent, name=body["name"])
        await self.gateway.send(guild, "THREAD_CREATE", made | {"newly_created": True})
        return made


def thread_payload(thread, guild, parent, *, name="table", private=False):
    dated = {"archived": False, "auto_archive_duration": 1440, "archive_timestamp": "2026-01-01T00:00:00+00:00"}
    return {
        "id": str(thread), "guild_id": str(guild), "parent_id": str(parent), "owner_id": BOT["id"], "name": name,
        "type": 12 if private else 11, "message_count": 0, "member_count": 1, "thread_metadata": dated,
    }  # fmt: skip


def _answer(interaction, message):
    if not interaction.answer.done():
        interaction.answer.set_result(message)
    return message


async def _read(request):
    """The JSON body, and the names of any files sent with it."""
    raw = await request.read()
    if not request.content_type.startswith("multipart/"):
        return (json.loads(raw) if raw else {}), []
    # Split by hand: aiohttp's reader would make the stand-in the slower side of a load test.
    parts = [part.partition(b"\r\n\r\n") for part in raw.split(raw[: raw.index(b"\r\n")])[1:-1]]
    names = [name.decode() for head, _, _ in parts for name in re.findall(rb'filename="(.*?)"', head)]
    return json.loads(next(data for head, _, data in parts if b"payload_json" in head)), names
