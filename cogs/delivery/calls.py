"""Every call to Discord, and the sorting of its failures."""

import asyncio
import io
from collections.abc import Awaitable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Final, TypeVar

import aiohttp
import discord

from bot.app import FanTanBot
from bot.game.cards import Suit
from bot.render.art import suit_icon
from cogs.screens.cards import Suits
from cogs.screens.parts import Screen

_T = TypeVar("_T")

#: A token lasts 15 minutes. The rest is a margin for slow calls.
TOKEN_LIFE: Final = 14 * 60 + 45
_TIMEOUT: Final = 45


class Failure(StrEnum):
    #: The interaction is too old to answer or edit.
    EXPIRED = "expired"
    ANSWERED = "answered"
    MESSAGE_GONE = "message_gone"
    CHANNEL_GONE = "channel_gone"
    #: The message can no longer be edited, though a new one could be sent.
    FROZEN = "frozen"
    FORBIDDEN = "forbidden"
    AUTOMOD = "automod"
    #: Worth trying again later.
    PASSING = "passing"
    #: Discord found fault with what was sent.
    REJECTED = "rejected"


_BY_CODE: Final = {
    10003: Failure.CHANNEL_GONE,
    10008: Failure.MESSAGE_GONE,
    10015: Failure.EXPIRED,
    10062: Failure.EXPIRED,
    50027: Failure.EXPIRED,
    40060: Failure.ANSWERED,
    30046: Failure.FROZEN,
    50083: Failure.FROZEN,
    50001: Failure.FORBIDDEN,
    50013: Failure.FORBIDDEN,
    160005: Failure.FORBIDDEN,
    200000: Failure.AUTOMOD,
}


class CallFailed(Exception):
    def __init__(self, kind: Failure, detail: object) -> None:
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


def _sort(error: discord.HTTPException) -> Failure:
    if error.code in _BY_CODE:
        return _BY_CODE[error.code]
    if error.status == 429 or error.status >= 500:
        return Failure.PASSING
    return Failure.FORBIDDEN if error.status in (401, 403) else Failure.REJECTED


@dataclass(slots=True)
class Surface:
    """A message, and the means of changing it. Calls made with a token are outside the global rate limit."""

    message_id: int | None = None
    #: The interaction whose token can reach the message.
    interaction: discord.Interaction | None = None
    expires_at: float = 0
    #: The token calls this message `@original`.
    original: bool = False
    #: The version of the game that it shows.
    shown: int = -1

    def token(self, now: float) -> discord.Interaction | None:
        return self.interaction if now < self.expires_at else None


class Calls:
    def __init__(self, bot: FanTanBot, suits: Suits) -> None:
        self._bot = bot
        self._suits = suits

    async def make(self, call: Awaitable[_T]) -> _T:
        """Await a discord.py call, turning any way that it can fail into CallFailed."""
        try:
            async with asyncio.timeout(_TIMEOUT):
                return await call
        except discord.HTTPException as error:
            failed = CallFailed(_sort(error), error)
            if failed.kind is Failure.REJECTED and "emoji" in error.text.lower() and self._suits.emojis:
                # Someone deleted a suit's emoji. Text will do until the next start.
                self._suits.emojis, failed = {}, CallFailed(Failure.PASSING, error)
        except (discord.RateLimited, aiohttp.ClientError, OSError) as error:
            failed = CallFailed(Failure.PASSING, type(error).__name__)
        self._bot.metrics.failed_calls.labels(failed.kind).inc()
        raise failed

    async def follow_up(self, token: discord.Interaction, screen: Screen, *, private: bool) -> int:
        return (await self.make(token.followup.send(**await for_sending(screen), ephemeral=private, wait=True))).id

    async def post(self, channel_id: int, screen: Screen) -> int:
        return (await self.make(self._bot.get_partial_messageable(channel_id).send(**await for_sending(screen)))).id

    async def edit_by_token(self, token: discord.Interaction, surface: Surface, screen: Screen) -> int:
        parts = await for_editing(screen)
        if surface.original or surface.message_id is None:
            return (await self.make(token.edit_original_response(**parts))).id
        return (await self.make(token.followup.edit_message(surface.message_id, **parts))).id

    async def edit(self, channel_id: int, message_id: int, screen: Screen) -> None:
        await self.make(self._message(channel_id, message_id).edit(**await for_editing(screen)))

    async def delete(self, channel_id: int, surface: Surface) -> None:
        token = surface.token(self._bot.services.now())
        if token and surface.original:
            await self.make(token.delete_original_response())
        elif surface.message_id:
            message = self._message(channel_id, surface.message_id)
            await self.make(token.followup.delete_message(message.id) if token else message.delete())

    async def latest_messages(self, channel_id: int, limit: int) -> list[int]:
        async def fetch() -> list[int]:
            return [message.id async for message in self._bot.get_partial_messageable(channel_id).history(limit=limit)]

        return await self.make(fetch())

    async def load_suit_emojis(self) -> None:
        """Find the application's four emojis, uploading any that it lacks."""
        found = {emoji.name: emoji.id for emoji in await self.make(self._bot.fetch_application_emojis())}
        for suit in Suit:
            if (name := suit.name.lower()) not in found:
                image = await asyncio.to_thread(suit_icon, suit)
                try:
                    found[name] = (await self.make(self._bot.create_application_emoji(name=name, image=image))).id
                except CallFailed:
                    # Another process, starting at the same time, may have just made it.
                    found = {emoji.name: emoji.id for emoji in await self.make(self._bot.fetch_application_emojis())}
                    if name not in found:
                        raise
        names = {suit: suit.name.lower() for suit in Suit}
        self._suits.emojis = {suit: discord.PartialEmoji(name=name, id=found[name]) for suit, name in names.items()}

    def _message(self, channel_id: int, message_id: int) -> discord.PartialMessage:
        return self._bot.get_partial_messageable(channel_id).get_partial_message(message_id)


async def _files(screen: Screen) -> list[discord.File]:
    if (attachment := screen.attachment) is None:
        return []
    data = await asyncio.to_thread(attachment.make)
    return [discord.File(io.BytesIO(data), attachment.name, description=attachment.description)]


async def for_sending(screen: Screen) -> dict[str, Any]:
    parts = {
        "content": screen.content,
        "embed": screen.embed,
        "view": screen.view,
        "files": await _files(screen),
    }
    if screen.pings:
        parts["allowed_mentions"] = discord.AllowedMentions(  # type: ignore[assignment]
            everyone=False, roles=False, users=[discord.Object(screen.pings)]
        )
    return {name: part for name, part in parts.items() if part}


async def for_editing(screen: Screen) -> dict[str, Any]:
    """Every part is given, or Discord would keep the old one. A V2 message has no content or embed to give."""
    parts = {"view": screen.view, "attachments": await _files(screen)}
    return parts if screen.is_layout else {**parts, "content": screen.content, "embed": screen.embed}
