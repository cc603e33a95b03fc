"""`fantan check --channel`: one of each kind of message, posted, edited and deleted with the real token.

It makes only HTTP calls and opens no gateway connection, so it can run beside the bot.
"""

import random
from collections.abc import Awaitable, Callable
from typing import Final, TypeVar

import discord

from bot.app import FanTanBot
from bot.cpu.levels import Level
from bot.game.match import Match
from bot.game.round import Round
from bot.render.emojis import EMOJIS
from bot.tables.occasions import Solo
from bot.tables.options import Options
from bot.tables.stages import Play
from bot.tables.table import Place, Seat, Table
from cogs.background.work import Work
from cogs.background.worker import Worker
from cogs.delivery.calls import DiscordCalls, for_editing, for_sending
from cogs.delivery.failures import CallFailed, Failure
from cogs.screens.common.cards import Suits
from cogs.screens.common.parts import Screen
from cogs.screens.tables.board import board
from cogs.screens.tables.hand import hand
from cogs.wording import ENGLISH

_T = TypeVar("_T")

_MISSING_ACCESS: Final = 50001
#: Discord's error codes for a DM, a thread, and other channels that hold no threads.
_NO_THREADS_HERE: Final = (50003, 50024)
#: Discord's error codes for a forum, a category, and other channels that hold no messages.
_NO_MESSAGES_HERE: Final = (40058, 50008)
_REPORT: Final = "This is a fault of the bot's. Please report this line."
_REMEDIES: Final = {
    Failure.CHANNEL_GONE: "Check the id: turn on Discord's Developer Mode, then use Copy Channel ID on a text channel.",
    Failure.MESSAGE_GONE: "Something deleted it at once. Exempt the bot in the server's moderation bots.",
    Failure.FROZEN: "Choose a text channel, or a thread that is not archived.",
    Failure.AUTOMOD: "Exempt the bot's role, or this channel, under Server Settings and AutoMod.",
    Failure.NO_UPLOADS: "Discord has limited this server's uploads. Games go on without pictures until that ends.",
    Failure.BAD_EMOJI: "An emoji was just deleted from the application. Run this again, which uploads it anew.",
    Failure.THREAD_LIMIT: "Close some of the server's threads. Until then, tables play in the channel.",
    Failure.TRANSIENT: "Discord or the network is in trouble, or is limiting the bot. Try again in a few minutes.",
}


class _Failed(Exception):
    """A step has failed, and the failure has already been reported."""


async def check_channel(bot: FanTanBot, channel_id: int, report: Callable[[str], None]) -> bool:
    """Reports a line for each kind of message, and returns whether all of them worked."""
    return await _Check(bot, channel_id, report).run()


class _Check:
    def __init__(self, bot: FanTanBot, channel_id: int, report: Callable[[str], None]) -> None:
        self._bot = bot
        self._channel = bot.get_partial_messageable(channel_id)
        self._report = report
        self._suits = Suits()
        self._calls = DiscordCalls(bot, self._suits, Worker(Work()))
        self._subject = ""

    async def run(self) -> bool:
        parts = {"Emojis": self._emojis, "Board": self._board, "Hand": self._hand, "Thread": self._thread}
        fine = True
        for subject, check in parts.items():
            self._subject = subject
            try:
                self._report(f"{subject}: {await check()}")
            except _Failed:
                fine = False
        return fine

    async def _emojis(self) -> str:
        try:
            await self._calls.emojis.load()
        except CallFailed as failed:
            if not failed.retry_after:
                raise self._explain("be uploaded", failed, _REMEDIES.get(failed.kind, _REPORT)) from failed
            return (
                f"{len(EMOJIS) - self._calls.emojis.missing()} of {len(EMOJIS)} so far, and Discord takes more in "
                f"{failed.retry_after:.0f} s. The running bot uploads the rest, and until then deals games in text. "
                "Run this again later, to try a hand with its emojis."
            )
        return f"fine, all {len(EMOJIS)} are uploaded"

    async def _board(self) -> str:
        needs = "Send Messages, Embed Links and Attach Files"
        posted = await self._show([board(table, self._suits, ENGLISH) for table in self._samples()], needs)
        if not posted.embeds:
            raise self._fail("Discord left out its embed", _grant("Embed Links"))
        return "fine, posted with its picture, edited and deleted"

    async def _hand(self) -> str:
        await self._show([hand(table, 0, self._suits, ENGLISH) for table in self._samples()], "Send Messages")
        look = "in text, as some emojis are missing" if self._calls.emojis.missing() else "with its emojis"
        return f"fine, 26 cards posted {look}, edited and deleted"

    async def _thread(self) -> str:
        text = Screen("Fan-Tan is checking this channel.")
        starter = await self._step("have its first message posted", self._post(self._channel, text), "Send Messages")
        try:
            try:
                thread_id = await self._calls.open_thread(self._channel.id, starter.id, "Fan-Tan check")
            except CallFailed as failed:
                if failed.code in _NO_THREADS_HERE:
                    return "not needed, since this kind of channel has none and tables play in the channel itself"
                raise self._explain("be started", failed, _remedy(failed, "Create Public Threads")) from failed
            try:
                await self._show([text, Screen("It works.")], "Send Messages in Threads", thread_id)
            finally:
                fate = await self._remove_thread(thread_id)
        finally:
            await self._step("have its first message deleted", starter.delete(), "View Channel")
        return f"fine, started, written in and {fate}"

    async def _remove_thread(self, thread_id: int) -> str:
        thread = await self._step("be found again", self._bot.fetch_channel(thread_id), "View Channel")
        if not isinstance(thread, discord.Thread):
            raise self._fail("Discord made something else", _REPORT)
        try:
            await self._calls.make(thread.delete())
        except CallFailed:
            await self._step("be archived", thread.edit(archived=True), "Send Messages in Threads")
            return "archived (deleting it takes Manage Threads, which games do not need)"
        return "deleted"

    async def _show(self, screens: list[Screen], needs: str, thread_id: int | None = None) -> discord.Message:
        """Post the first screen, edit it into the second, and delete it. A refused picture fails the check."""
        channel = self._bot.get_partial_messageable(thread_id) if thread_id else self._channel
        message = await self._step(
            "be written in" if thread_id else "be posted", self._post(channel, screens[0]), needs
        )
        try:
            await self._step("be edited", message.edit(**await for_editing(screens[1])), needs)
        finally:
            await self._step("be deleted", message.delete(), "View Channel")
        return message

    async def _post(self, channel: discord.PartialMessageable, screen: Screen) -> discord.Message:
        return await channel.send(**await for_sending(screen))

    async def _step(self, what: str, call: Awaitable[_T], needs: str) -> _T:
        try:
            return await self._calls.make(call)
        except CallFailed as failed:
            raise self._explain(what, failed, _remedy(failed, needs)) from failed

    def _explain(self, what: str, failed: CallFailed, remedy: str) -> _Failed:
        return self._fail(f"could not {what}: {' '.join(str(failed.detail).split()).rstrip('.')}", remedy)

    def _fail(self, trouble: str, remedy: str) -> _Failed:
        self._report(f"{self._subject}: FAILED, {trouble}. {remedy}")
        return _Failed()

    def _samples(self) -> list[Table]:
        """A new game, when hands are largest, and the same game one move later. The buttons refer to no real game."""
        options, seats = Options(), (Seat(1, "Sample"), Seat(level=Level.NORMAL))
        round_ = Round.deal(options.rules, 2, 1, random.Random(1))
        table = Table(
            Solo(), Place(0, self._channel.id), Play.begin(Match.begin(options.match, 2), round_), options, seats
        )
        table = table.with_stage(without_emojis=self._calls.emojis.missing(table.options.rules.pack_used) > 0)
        return [table, table.with_stage(round=round_.play(round_.legal_moves()[0]))]


def _remedy(failed: CallFailed, needs: str) -> str:
    if failed.code in _NO_MESSAGES_HERE:
        return "Give the id of a text channel."
    if failed.code == _MISSING_ACCESS:
        return f"Add the bot to that server with the invite link. {_grant(f'View Channel, {needs}')}"
    return _grant(needs) if failed.kind is Failure.FORBIDDEN else _REMEDIES.get(failed.kind, _REPORT)


def _grant(permissions: str) -> str:
    return f"Under the channel's Permissions, give the bot {permissions}."
