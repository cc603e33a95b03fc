"""What the stand-in for Discord holds: channels and their messages, each checked against Discord's limits."""

import math
import time
from collections import defaultdict

from bot.render.emojis import EMOJIS
from tests.support import payloads
from tests.wire.gateway import BOT, Gateway

EPHEMERAL, LAYOUT, LOADING = 1 << 6, 1 << 15, 1 << 7
#: Seconds for which a nonce is remembered. The docs say "the past few minutes".
NONCE_LIFE = 120


class Failed(Exception):
    def __init__(self, status, code, message="stand-in error", **more):
        self.status, self.body = status, {"code": code, "message": message, **more}


class Messages:
    def __init__(self):
        self.gateway = Gateway()
        self.channels = defaultdict(dict)
        self.guild_of = {}
        #: Channels that the bot's own token cannot reach. An attempt to reach one is a violation.
        self.closed_to_bot = set()
        #: Seconds by which the ids made next are older than they should be.
        self.backdate = 0
        #: Anything sent that Discord would have refused as malformed.
        self.violations = []
        #: Called with each message that is sent or edited.
        self.watchers = []
        self._nonces = {}
        self._last_id = self._looks = 0
        self.emojis = [{"id": str(self.snowflake()), "name": name} for name in EMOJIS]

    def snowflake(self):
        self._last_id = max(self._last_id + 1, (int(time.time() * 1000) - 1420070400000) << 22)
        return self._last_id - (self.backdate * 1000 << 22)

    async def _post(self, channel, body, files):
        nonce = body.get("nonce") if body.get("enforce_nonce") else None
        message, made_at = self._nonces.get(nonce, (None, -math.inf))
        if time.monotonic() < made_at + NONCE_LIFE:
            return message
        message = self._new(channel, body, files, None)
        if nonce:
            self._nonces[nonce] = (message, time.monotonic())
        return await self._announce("MESSAGE_CREATE", message)

    def _find(self, channel, message_id):
        if channel not in self.guild_of:
            raise Failed(404, 10003)
        if message_id not in self.channels[channel]:
            raise Failed(404, 10008)
        return self.channels[channel][message_id]

    async def say(self, channel, user):
        """Someone chats."""
        message = self._new(channel, {"content": "chat"}, [], None)
        message["author"] = BOT | {"id": str(user), "bot": False}
        await self._announce("MESSAGE_CREATE", message)

    def _new(self, channel, body, files, interaction):
        flags = body.get("flags", 0) | (EPHEMERAL if interaction and interaction.forced_private else 0)
        message = {
            "id": str(self.snowflake()), "channel_id": str(channel), "type": 0, "author": BOT,
            "content": "", "embeds": [], "components": [], "attachments": [], "flags": flags,
            "mentions": [], "mention_roles": [], "mention_everyone": False, "pinned": False, "tts": False,
            "timestamp": "2026-01-01T00:00:00+00:00", "edited_timestamp": None,
            # Discord sends none of the fields below. They are for tests to read.
            "for": interaction and interaction.user, "by": interaction and interaction.id,
            "notified": [int(user) for user in body.get("allowed_mentions", {}).get("users", [])],
        }  # fmt: skip
        self._apply(message, body, files)
        self._look_at(message)
        self.channels[channel][message["id"]] = message
        return message

    def _look_at(self, message):
        """A person is looking at whichever message they last got, or last had a click answered in."""
        self._looks = message["looked"] = self._looks + 1

    def _change(self, message, body, files):
        self._apply(message, body, files)
        message["flags"] = message["flags"] & ~LOADING | body.get("flags", 0) & LAYOUT

    async def _edit(self, message, body, files):
        self._change(message, body, files)
        return await self._announce("MESSAGE_UPDATE", message)

    def _apply(self, message, body, files):
        try:
            payloads.assert_within_limits(body, files)
            is_layout = payloads.is_layout(body.get("components") or [])
            assert is_layout == bool((message["flags"] | body.get("flags", 0)) & LAYOUT)
            assert not (is_layout and (message["content"] or message["embeds"]))
        except AssertionError as error:
            self.violations.append((error, body))
            raise Failed(400, 50035, "Invalid Form Body") from error
        parts = [one for part in payloads.walk(body.get("components") or []) for one in part.get("options", [part])]
        used = {str(part["emoji"]["id"]) for part in parts if part.get("emoji", {}).get("id")}
        if used and used - {emoji["id"] for emoji in self.emojis}:
            reason = {"_errors": [{"code": "BUTTON_COMPONENT_INVALID_EMOJI", "message": "Invalid emoji"}]}
            raise Failed(400, 50035, "Invalid Form Body", errors={"components": {"0": {"emoji": {"id": reason}}}})
        if files or "attachments" in body:
            message["files"] = files
        message.update(
            {key: body[key] or type(message[key])() for key in ("content", "embeds", "components") if key in body}
        )

    async def delete(self, message):
        del self.channels[int(message["channel_id"])][message["id"]]
        await self._announce("MESSAGE_DELETE", message)

    async def _announce(self, event, message):
        for watcher in self.watchers:
            watcher(message)
        channel = int(message["channel_id"])
        guild = self.guild_of.get(channel)
        if guild and channel not in self.closed_to_bot and not message["flags"] & EPHEMERAL:
            await self.gateway.send(guild, event, message | {"guild_id": str(guild)})
        return message
