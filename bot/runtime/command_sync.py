"""Registering the slash commands with Discord, and retrying until that succeeds."""

import asyncio
import logging
from typing import Final

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.internals import entry_point
from bot.runtime import installs
from bot.runtime.unreadable_replies import is_unreadable_reply

log = logging.getLogger(__name__)

#: Seconds before the first retry, and the longest wait between retries.
_FIRST_WAIT: Final = 2
_LONGEST_WAIT: Final = 600


class CommandSync:
    def __init__(self, bot: commands.Bot) -> None:
        self._bot = bot
        self._retrying: asyncio.Task[None] | None = None
        #: The last sync failed, so people may see old commands or none.
        self.failing = False
        #: The id of `/fantan`, once it is known. A process that does not sync learns it from the first command.
        self.command_id: int | None = None

    async def start(self) -> None:
        """Try once now. Buttons work without a sync, so the retries do not hold up the start."""
        if (wait := await self._attempt(self._bot.application, _FIRST_WAIT)) is not None:
            self._retrying = asyncio.create_task(self._retry(wait))

    async def stop(self) -> None:
        if self._retrying:
            self._retrying.cancel()

    async def _retry(self, wait: float | None) -> None:
        while wait is not None:
            await asyncio.sleep(wait)
            # The application is read again, in case a change to it is what failed the sync.
            wait = await self._attempt(None, min(2 * wait, _LONGEST_WAIT))
        log.info("The commands are synced now")

    async def _register(self) -> list[app_commands.AppCommand]:
        try:
            return await self._bot.tree.sync()
        except discord.HTTPException as error:
            if error.code != entry_point.LEFT_OUT:
                raise
        return await entry_point.sync_keeping_it(self._bot.tree)

    async def _sync(self) -> None:
        try:
            slash = [one for one in await self._register() if one.type is discord.AppCommandType.chat_input]
            self.command_id = next((command.id for command in slash if command.name == "fantan"), None)
        except Exception as error:
            if not is_unreadable_reply(error):
                raise
            log.warning("The reply to the sync of the commands could not be read (%r). Carrying on.", error)

    async def _attempt(self, application: discord.AppInfo | None, wait: float) -> float | None:
        """Try one sync. Returns the seconds to wait before the next try, or None on success."""
        try:
            installs.offer_commands(self._bot.tree, application or await self._bot.application_info())
            await self._sync()
        except (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError) as error:
            self.failing, wait = True, max(wait, getattr(error, "retry_after", 0))
            log.warning("The commands were not synced, and will be tried again in %d s: %s", wait, error)
            return wait
        self.failing = False
        return None
