"""Every call to Discord."""

import asyncio
import hashlib
import io
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Final, TypeVar

import aiohttp
import discord
from cachetools import LRUCache
from discord.utils import snowflake_time

from bot.app import FanTanBot
from bot.internals import endpoints, interactions, rate_limits, unparsed
from bot.runtime.unreadable_replies import is_unreadable_reply
from cogs.background.worker import Worker
from cogs.delivery.edits import Edits
from cogs.delivery.emojis import Emojis
from cogs.delivery.failures import CallFailed, Failure, classify, tolerating
from cogs.delivery.mentions import with_mentions
from cogs.delivery.pacing import Pacer
from cogs.delivery.pictures import Uploads, has_picture, without_picture
from cogs.screens.common.cards import Suits
from cogs.screens.common.fitting import shortened
from cogs.screens.common.parts import Screen

log = logging.getLogger(__name__)
_T = TypeVar("_T")

#: Seconds for which an interaction's token is used. It lasts 15 minutes; the rest is a margin for slow calls.
TOKEN_LIFE: Final = 14 * 60 + 45
#: Discord allows a user install this many follow-ups per interaction. The bot needs no more in other installs.
FOLLOW_UPS: Final = 5
#: Seconds allowed for a call, and for a call that uploads a picture.
_TIMEOUT: Final = 45
_UPLOAD_TIMEOUT: Final = 10
#: Discord limits the edits of a message that is older than this many seconds.
_OLD_MESSAGE: Final = 3600
_CALL_ERRORS: Final = (
    discord.HTTPException,
    discord.RateLimited,
    discord.InteractionResponded,
    aiohttp.ClientError,
    OSError,
)
_PRIVATE: Final = discord.MessageFlags(ephemeral=True).value


@dataclass(slots=True)
class MessageHandle:
    """A message's id, and a token that can edit it. Calls made with a token are outside the global rate limit."""

    message_id: int | None = None
    #: The interaction whose token can reach the message.
    interaction: discord.Interaction | None = None
    expires_at: float = 0
    #: The token calls this message `@original`.
    original: bool = False
    #: The version of the game that the message shows, or -1 if it must be redrawn.
    shown: int = -1
    #: The answer edited the clicked message, where the person is looking, instead of sending a new message.
    in_place: bool = False
    #: The answer to a later click has overwritten the message.
    superseded: bool = False
    #: The picture was left out in order to answer in time.
    hurried: bool = False

    def token(self, now: float) -> discord.Interaction | None:
        return self.interaction if now < self.expires_at else None

    @property
    def follow_ups_left(self) -> int:
        return _follow_ups_left(self.interaction) if self.interaction else 0


def _follow_ups_left(token: discord.Interaction) -> int:
    return int(token.extras.get("follow_ups_left", FOLLOW_UPS))


class DiscordCalls:
    def __init__(self, bot: FanTanBot, suits: Suits, worker: Worker) -> None:
        self._bot = bot
        self._pacer = Pacer(len(bot.settings.shards.ids) / bot.settings.shards.total)
        #: The message that each recent post made, by its nonce.
        self._posted = LRUCache[str, int](20_000)
        self.edits = Edits(worker)
        self.emojis = Emojis(bot, self.make, suits, worker)
        self.uploads = Uploads(lambda: time.monotonic())  # a lambda, so that a simulator can patch the clock

    async def as_bot(self, call: Coroutine[Any, Any, _T]) -> _T:
        """As `make`, for a call with the bot's own token, which waits its turn under Discord's global limit."""
        with closing(call):
            async with self._pacer.turn():
                return await self.make(call)

    async def make(self, call: Awaitable[_T], seconds: float | None = None) -> _T:
        """Await a discord.py call, turning any way that it can fail into CallFailed."""
        try:
            async with asyncio.timeout(seconds or _TIMEOUT):
                return await call
        except _CALL_ERRORS as error:
            failed = classify(error)
        except asyncio.CancelledError:
            rate_limits.lift_global_wait(self._bot)
            raise
        except Exception as error:
            if not is_unreadable_reply(error):
                raise
            log.warning("Discord's reply to a call could not be read (%r)", error)
            failed = classify(error)
        if failed.timed_out:
            rate_limits.lift_global_wait(self._bot)
        if failed.kind is Failure.BAD_EMOJI:
            self.emojis.stop_using()
        self._bot.metrics.failed_calls.labels(failed.kind).inc()
        raise failed

    async def show(
        self, channel_id: int | None, screen: Screen, send: Callable[[Screen], Awaitable[_T]], seconds: float = 0
    ) -> _T:
        """Send a screen, leaving out its picture where uploads fail. `seconds` is the time limit for an upload."""
        channel_id, screen = channel_id or 0, with_mentions(screen, self._bot.command_sync.command_id)
        if has_picture(screen) and self.uploads.work_in(channel_id):
            try:
                return await self.make(send(screen), seconds or _UPLOAD_TIMEOUT)
            except CallFailed as failed:
                if failed.timed_out and not seconds:
                    self.uploads.slow(channel_id)
                if failed.kind is not Failure.NO_UPLOADS:
                    raise
                self.uploads.refused(channel_id)
        screen = without_picture(screen)
        return await self.make(send(screen), seconds if screen.attachment else None)

    async def follow_up(self, token: discord.Interaction, screen: Screen, *, private: bool) -> int:
        async def send(screen: Screen) -> int:
            # Counted before sending, since a call that seems to fail may still have used up a follow-up.
            if (left := _follow_ups_left(token)) <= 0:
                raise CallFailed(Failure.EXPIRED, "no follow-ups are left")
            token.extras["follow_ups_left"] = left - 1
            return (await token.followup.send(**await for_sending(screen), ephemeral=private, wait=True)).id

        return await self.show(token.channel_id, screen, send)

    async def post(self, channel_id: int, screen: Screen, name: str) -> int:
        """Post once for each `name`, and return the message's id. Discord itself remembers a name for a few minutes."""
        nonce = hashlib.blake2b(name.encode(), digest_size=12).hexdigest()
        known = self._bot.get_channel(channel_id)
        known = known.parent if isinstance(known, discord.Thread) else known
        if isinstance(known, discord.abc.GuildChannel) and not known.permissions_for(known.guild.me).attach_files:
            screen = without_picture(screen)

        async def send(screen: Screen) -> int:
            channel = self._bot.get_partial_messageable(channel_id)
            return (await channel.send(**await for_sending(screen), nonce=nonce)).id

        if nonce not in self._posted:
            async with self._pacer.turn():
                self._posted[nonce] = await self.show(channel_id, screen, send)
        return self._posted[nonce]

    async def edit_by_token(self, token: discord.Interaction, handle: MessageHandle, screen: Screen) -> int:
        async def send(screen: Screen) -> int:
            parts = await for_editing(screen)
            if handle.original or handle.message_id is None:
                return await unparsed.edit_original(token, parts)
            return (await token.followup.edit_message(handle.message_id, **parts)).id

        with self._editing(handle.message_id):
            return await self.show(token.channel_id, screen, send)

    async def edit(self, channel_id: int, message_id: int, screen: Screen) -> None:
        async def send(screen: Screen) -> None:
            await self._message(channel_id, message_id).edit(**await for_editing(screen))

        async with self._pacer.turn():
            with self._editing(message_id):
                await self.show(channel_id, screen, send)

    @contextmanager
    def _editing(self, message_id: int | None) -> Iterator[None]:
        """Treat a rate limit or timeout on an old message as FROZEN.

        Too many edits of an old message (30046) come as a 429, which discord.py waits on or raises without its code.
        """
        try:
            yield
        except CallFailed as failed:
            old = message_id and self._bot.services.now() > snowflake_time(message_id).timestamp() + _OLD_MESSAGE
            if old and (failed.retry_after or failed.timed_out):
                raise CallFailed(Failure.FROZEN, failed) from failed
            raise

    async def edit_or_post(self, channel_id: int, message_id: int | None, screen: Screen, name: str) -> int:
        """Show a screen in a message, or in a new one if that is gone or cannot be edited. Returns the id."""
        if message_id:
            with tolerating(Failure.MESSAGE_GONE, Failure.FROZEN):
                await self.edit(channel_id, message_id, screen)
                return message_id
        new_id = await self.post(channel_id, screen, f"{name} after {message_id}")
        with suppress(CallFailed):
            await self.delete(channel_id, MessageHandle(message_id))
        return new_id

    async def delete(self, channel_id: int, handle: MessageHandle) -> None:
        token = handle.token(self._bot.services.now())
        if token and handle.original:
            await self.make(token.delete_original_response())
        elif token and handle.message_id:
            await self.make(token.followup.delete_message(handle.message_id))
        elif handle.message_id:
            await self.as_bot(self._message(channel_id, handle.message_id).delete())

    async def read_back(self, token: discord.Interaction) -> discord.InteractionMessage:
        """Fetch an interaction's original response. Fails as EXPIRED if the interaction was never answered."""
        return await self.make(token.original_response())

    def revive(self, token: str, channel_id: int) -> discord.Interaction:
        """Rebuild enough of an interaction from before a restart to use its token."""
        return interactions.revive(self._bot, token, channel_id)

    async def turn_away(self, interaction_id: str, token: str, text: str, seconds: float) -> None:
        """Answer with private text, using only the id and token of an interaction that has not been parsed."""
        payload = {"type": 4, "data": {"content": text, "flags": _PRIVATE}}
        await self.make(interactions.respond(self._bot, interaction_id, token, payload), seconds)

    async def open_thread(self, channel_id: int, message_id: int, name: str) -> int:
        """Return the new thread's id. A thread takes the id of the message that it starts from, so a retry is safe."""
        for last_try in (False, True):
            try:
                await self.as_bot(endpoints.start_thread(self._bot, channel_id, message_id, shortened(name, 100)))
                break
            except CallFailed as failed:
                if failed.kind is Failure.THREAD_EXISTS:
                    break
                if last_try or failed.kind is not Failure.TRANSIENT:
                    raise
        return message_id

    async def latest_messages(self, channel_id: int, limit: int) -> list[int]:
        async def fetch() -> list[int]:
            return [message.id async for message in self._bot.get_partial_messageable(channel_id).history(limit=limit)]

        return await self.as_bot(fetch())

    def _message(self, channel_id: int, message_id: int) -> discord.PartialMessage:
        return self._bot.get_partial_messageable(channel_id).get_partial_message(message_id)


async def _files(screen: Screen) -> list[discord.File]:
    if (attachment := screen.attachment) is None:
        return []
    data = attachment.make() if attachment.quick else await asyncio.to_thread(attachment.make)
    return [discord.File(io.BytesIO(data), attachment.name, description=attachment.description)]


async def for_sending(screen: Screen) -> dict[str, Any]:
    parts: dict[str, Any] = {
        "content": screen.content,
        "embed": screen.embed,
        "view": screen.view,
        "files": await _files(screen),
    }
    users = [discord.Object(user) for user in (screen.pings, *screen.also_pings) if user]
    roles = [discord.Object(role) for role in screen.pings_roles]
    if users or roles:
        parts["allowed_mentions"] = discord.AllowedMentions(everyone=False, roles=roles or False, users=users)
    return {name: part for name, part in parts.items() if part}


async def for_editing(screen: Screen) -> dict[str, Any]:
    """Arguments for an edit. Discord keeps any part left out. A Components V2 message has no content or embed."""
    parts = {"view": screen.view, "attachments": await _files(screen)}
    return parts if screen.is_layout else {**parts, "content": screen.content, "embed": screen.embed}
