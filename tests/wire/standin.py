"""The REST half of a loopback stand-in for Discord: rate limits, the 3-second deadline, token expiry, faults."""

import asyncio
import itertools
import json
import re
import secrets
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fnmatch import fnmatch

from aiohttp import web

from tests.support import payloads
from tests.wire.gateway import BOT, TOKEN, Gateway

EPHEMERAL, LAYOUT, LOADING = 1 << 6, 1 << 15, 1 << 7
#: (requests, seconds), by the first part of the path.
BUCKETS = {"channels": (5, 5.0), "webhooks": (5, 2.0), "global": (50, 1.0)}


class Failed(Exception):
    def __init__(self, status, code, message="stand-in error"):
        self.status, self.body = status, {"code": code, "message": message}


@dataclass
class Interaction:
    id: int
    user: int
    guild: int
    channel: int
    source: dict | None
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    sent_at: float = field(default_factory=time.monotonic)
    #: Seconds until it was acknowledged.
    took: float | None = None
    deferred: bool = False
    original: dict | None = None
    #: Set to the first message that it sent or edited.
    answer: asyncio.Future = field(default_factory=asyncio.Future)


class StandIn:
    def __init__(self):
        self.gateway = Gateway()
        self.token_life = 900
        self.log_ins_left = 1000
        self.interactions = {}
        self.channels = defaultdict(dict)
        self.guild_of = {}
        self.emojis = []
        #: Calls by (method, first part of the path, status).
        self.calls = Counter()
        #: Anything sent that Discord would have refused as malformed.
        self.violations = []
        #: Called with each message that is sent or edited.
        self.watchers = []
        self._faults = []
        self._windows = {}
        self._ids = itertools.count((int(time.time() * 1000) - 1420070400000) << 22)

    async def __aenter__(self):
        app = web.Application()
        app.add_routes([web.get("/gateway", self.gateway.serve), web.route("*", "/api/v10/{path:.*}", self._serve)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        port = self._runner.addresses[0][1]
        self.api_url, self.gateway.url = f"http://127.0.0.1:{port}/api/v10", f"ws://127.0.0.1:{port}/gateway"
        return self

    async def __aexit__(self, *_):
        await self.gateway.drop()
        await self._runner.cleanup()

    def snowflake(self):
        return next(self._ids)

    def count(self, *, method=None, area=None, status=None):
        wanted = (method, area, status)
        return sum(n for key, n in self.calls.items() if all(w in (None, k) for w, k in zip(wanted, key, strict=True)))

    def fail(self, method, pattern, status=0, code=0, *, times=1, delay=0.0):
        """Make matching calls fail, or with no status only wait `delay` seconds."""
        self._faults.append([method, pattern, status, code, times, delay])

    def mend(self):
        self._faults.clear()

    async def _serve(self, request):
        method, path, headers = request.method, request.match_info["path"], {"Via": "1.1 stand-in"}
        try:
            body, files = await _read(request)
        except (ConnectionError, ValueError):  # the bot was killed in mid-request
            return web.Response(status=400)
        try:
            await self._inject(method, path)
            area = path.split("/")[0]
            if area not in ("interactions", "webhooks"):
                if request.headers.get("Authorization") != f"Bot {TOKEN}":
                    raise Failed(401, 0, "401: Unauthorized")
                self._spend("global", "global", headers)
            if area in BUCKETS:
                self._spend(area, (method, *path.split("/")[:3]), headers)
            status, result = 200, await self._route(method, path, body, files)
        except Failed as failure:
            status, result = failure.status, failure.body
        self.calls[method, path.split("/")[0], status] += 1
        if result is None:
            return web.Response(status=204, headers=headers)
        return web.Response(
            body=json.dumps(result), status=status, headers=headers | {"Content-Type": "application/json"}
        )

    async def _inject(self, method, path):
        for fault in self._faults:
            if fault[4] and fnmatch(method, fault[0]) and fnmatch(path, fault[1]):
                fault[4] -= 1
                await asyncio.sleep(fault[5])
                if fault[2]:
                    failure = Failed(fault[2], fault[3])
                    failure.body["retry_after"] = 0.2
                    raise failure

    def _spend(self, area, key, headers):
        (limit, seconds), now = BUCKETS[area], time.monotonic()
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
            case _, "channels", channel, "messages", *rest:
                return await self._channel(method, int(channel), rest, body, files)
            case "GET", "users", "@me":
                return BOT
            case "GET", "oauth2", "applications", "@me":
                about = {"name": "Fan-Tan", "description": "", "icon": None, "verify_key": "", "owner": BOT, "flags": 0}
                return about | {"id": BOT["id"], "bot_public": True, "bot_require_code_grant": False}
            case "GET", "gateway", "bot":
                limit = {"total": 1000, "remaining": self.log_ins_left, "reset_after": 3_600_000, "max_concurrency": 1}
                return {"url": self.gateway.url, "shards": 1, "session_start_limit": limit}
            case "PUT", "applications", _, "commands":
                return [command | {"id": "1", "application_id": BOT["id"]} for command in body]
            case "GET", "applications", _, "emojis":
                return {"items": self.emojis}
            case "POST", "applications", _, "emojis":
                if any(emoji["name"] == body["name"] for emoji in self.emojis):
                    raise Failed(400, 50035, "Invalid Form Body")
                self.emojis.append({"id": str(self.snowflake()), "name": body["name"]})
                return self.emojis[-1]
        self.violations.append(f"unknown route: {method} {path}")
        raise Failed(404, 0)

    async def _callback(self, interaction, body, files):
        took = time.monotonic() - interaction.sent_at
        if interaction.took is not None:
            raise Failed(400, 40060)
        if took > 3:
            raise Failed(404, 10062)
        kind, data = body["type"], body.get("data") or {}
        if kind in (4, 5):
            data = data if kind == 4 else {"flags": data.get("flags", 0) | LOADING}
            interaction.original = await self._create(interaction.channel, data, files, interaction.user)
        else:
            interaction.original = interaction.source
            if kind == 7:
                await self._edit(interaction.source, data, files)
        interaction.took, interaction.deferred = took, kind in (5, 6)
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
            return _answer(interaction, await self._create(interaction.channel, body, files, interaction.user))
        target = interaction.original["id"] if method == "POST" or rest[1] == "@original" else rest[1]
        message = self._find(interaction.channel, target)
        if method == "DELETE":
            return await self.delete(message)
        return _answer(interaction, await self._edit(message, body, files))

    async def _channel(self, method, channel, rest, body, files):
        if channel not in self.guild_of:
            raise Failed(404, 10003)
        if method == "GET":
            return [message for message in self.channels[channel].values() if not message["flags"] & EPHEMERAL][-8:][
                ::-1
            ]
        if method == "POST":
            return await self._create(channel, body, files, None)
        message = self._find(channel, rest[0])
        return await (self.delete(message) if method == "DELETE" else self._edit(message, body, files))

    def _find(self, channel, message_id):
        if channel not in self.guild_of:
            raise Failed(404, 10003)
        if message_id not in self.channels[channel]:
            raise Failed(404, 10008)
        return self.channels[channel][message_id]

    async def _create(self, channel, body, files, user):
        message = {
            "id": str(self.snowflake()), "channel_id": str(channel), "type": 0, "author": BOT, "for": user,
            "content": "", "embeds": [], "components": [], "attachments": [], "flags": body.get("flags", 0),
            "mentions": [], "mention_roles": [], "mention_everyone": False, "pinned": False, "tts": False,
            "timestamp": "2026-01-01T00:00:00+00:00", "edited_timestamp": None,
        }  # fmt: skip
        self._apply(message, body, files)
        self.channels[channel][message["id"]] = message
        return await self._announce("MESSAGE_CREATE", message)

    async def _edit(self, message, body, files):
        self._apply(message, body, files)
        message["flags"] = message["flags"] & ~LOADING | body.get("flags", 0) & LAYOUT
        return await self._announce("MESSAGE_UPDATE", message)

    def _apply(self, message, body, files):
        try:
            payloads.assert_within_limits(body, files)
            is_layout = any(part["type"] == 10 for part in body.get("components") or [])
            assert is_layout == bool((message["flags"] | body.get("flags", 0)) & LAYOUT)
            assert not (is_layout and (message["content"] or message["embeds"]))
        except AssertionError as error:
            self.violations.append((error, body))
            raise Failed(400, 50035, "Invalid Form Body") from error
        used = set(re.findall(r'"emoji": {"id": "?(\d+)|<:\w+:(\d+)>', json.dumps(body.get("components"))))
        if {button for button, _ in used if button} - {emoji["id"] for emoji in self.emojis}:
            raise Failed(400, 50035, "Invalid Form Body: Invalid emoji")
        message.update(
            {key: body[key] or type(message[key])() for key in ("content", "embeds", "components") if key in body}
        )

    async def delete(self, message):
        del self.channels[int(message["channel_id"])][message["id"]]
        await self._announce("MESSAGE_DELETE", message)

    async def _announce(self, event, message):
        for watcher in self.watchers:
            watcher(message)
        guild = self.guild_of.get(int(message["channel_id"]))
        if guild and not message["flags"] & EPHEMERAL:
            await self.gateway.send(guild, event, message | {"guild_id": str(guild)})
        return message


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
