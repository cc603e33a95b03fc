"""Replacing the board of a game that cannot be loaded with a notice, so that the game does not look playable."""

import discord
from cachetools import LRUCache

from bot.errors import Unreadable
from cogs.background.work import Work
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.tables.channel import DeliveryContext
from cogs.screens.common.parts import GREY, Screen
from cogs.wording import words
from db.errors import StorageUnavailable


class UnreadableBoards:
    def __init__(self, context: DeliveryContext, work: Work) -> None:
        self._context = context
        self._work = work
        self._done = LRUCache[int, bool](10_000)

    def unreadable(self, game_id: int, why: Unreadable) -> None:
        if game_id not in self._done:
            self._done[game_id] = True
            self._work.start(self._put_up(game_id, why))

    async def _put_up(self, game_id: int, why: Unreadable) -> None:
        try:
            if where := await self._context.services.boards.where(game_id):
                say = words(await self._context.services.boards.language(game_id))
                notice = discord.Embed(description=say(f"refused.{why.reason}"), colour=GREY)
                await self._show(*where, Screen(embed=notice))
        except (CallFailed, StorageUnavailable) as error:
            if isinstance(error, StorageUnavailable) or error.kind is Failure.PASSING:
                self._done.pop(game_id, None)  # the next click on the game tries again

    async def _show(self, channel_id: int, board_id: int, screen: Screen) -> None:
        try:
            await self._context.calls.edit(channel_id, board_id, screen)
        except CallFailed as failed:
            if failed.kind is not Failure.FROZEN:
                raise
            await self._context.calls.post_in_place_of(channel_id, board_id, screen, f"n{board_id}")
