"""A table's board and hands, drawn with whatever they show that the table itself does not hold."""

from contextlib import suppress
from functools import singledispatchmethod
from typing import Any

from cachetools import LRUCache

from bot.cpu import expert
from bot.days import day_of
from bot.game.rules import Rules
from bot.services import Services
from bot.tables import running_score
from bot.tables.occasions import DailyDeal, Occasion, Puzzle
from bot.tables.running_score import RunningScore
from bot.tables.table import Caller, Table
from cogs.screens.coaching import puzzles
from cogs.screens.common.cards import Suits
from cogs.screens.common.parts import Screen
from cogs.screens.tables.board import board
from cogs.screens.tables.hand import hand
from cogs.screens.tables.result import Aftermath
from cogs.wording import Words, words
from db.errors import StorageUnavailable


class Pages:
    def __init__(self, services: Services, suits: Suits) -> None:
        self._services = services
        self._suits = suits
        #: By open game, its running score once that has been read. Its board is drawn at every move.
        self._scores = LRUCache[int, list[RunningScore | None]](2000)

    def forget_score(self, game_id: int) -> None:
        self._scores.pop(game_id, None)

    async def board(self, table: Table) -> Screen:
        return board(table, self._suits, words(table.place.language), await self.score(table))

    async def hand(self, table: Table, reader: Caller, say: Words, **extras: Any) -> Screen:
        """`extras` are passed on to the screen, such as a `notice`."""
        return await self._hand(table.occasion, table, reader, say, extras)

    @singledispatchmethod
    async def _hand(self, _occasion: Occasion, table: Table, reader: Caller, say: Words, extras: Any) -> Screen:
        after = await self._aftermath(table, reader) if table.ending else None
        return hand(table, table.seat_of(reader), self._suits, say, after=after, **extras)

    @_hand.register
    async def _daily(self, deal: DailyDeal, table: Table, reader: Caller, say: Words, extras: Any) -> Screen:
        after, stats = None, self._services.stats
        if table.ending:
            after = (await self._aftermath(table, reader))._replace(
                daily=await stats.daily_result(reader.id, deal.day),
                first_attempt=await stats.first_attempt(reader.id, deal.day),
            )
        return hand(table, table.seat_of(reader), self._suits, say, after=after, **extras)

    @_hand.register
    async def _puzzle(self, puzzle: Puzzle, table: Table, reader: Caller, say: Words, extras: Any) -> Screen:
        script, suits = puzzle.script, self._suits.at(table)
        if not table.ending:
            return puzzles.position(table, script, suits, say, extras.get("notice"))
        progress = await self._services.puzzles.progress(reader.id) if script.counts else None
        return puzzles.outcome(
            table, script, progress, suits, say, share=script.counts and await self._may_share(reader)
        )

    async def _aftermath(self, table: Table, reader: Caller) -> Aftermath:
        stats, today = self._services.stats, day_of(self._services.now())
        seat = table.seat_of(reader)
        # The lessons teach Fan-Tan, and some of them are false in the other games.
        lost = table.sheet_of(seat).lines[seat].outcome == "loss" and table.options.rules.game == Rules().game
        with suppress(StorageUnavailable):  # the result is stored, and matters more than what it offers next
            return Aftermath(
                offer_daily=not expert.loader.why_unavailable() and not await stats.first_attempt(reader.id, today),
                offer_share=not table.occasion.has_board and await self._may_share(reader),
                offer_lessons=lost and await stats.is_first_loss(reader.id, table.id),
                score=await self.score(table),
                more_to_play=await self._services.tournaments.has_more_for(table, reader.id),
                record=await self._services.achievements.announce(reader.id, table.id),
            )
        return Aftermath()

    async def score(self, table: Table) -> RunningScore | None:
        if not running_score.people_scored(table):
            return None
        known = [] if table.ending else self._scores.setdefault(table.id, [])
        if not known:
            known.append(await self._services.database.fetch(running_score.at, table))
        return known[0]

    async def _may_share(self, reader: Caller) -> bool:
        policy = await self._services.servers.recent_policy(reader.guild_id)
        return not policy.private and policy.allows(reader)
