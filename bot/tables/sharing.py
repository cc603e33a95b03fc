"""Posting something about a finished game, once in a channel, and never the cards of a deal that is still open."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.days import day_of, end_of
from bot.errors import Refused
from bot.game.cards import Suit
from bot.game.round import Round
from bot.tables.service import TableService
from bot.tables.table import Caller, Table
from db import tournaments
from db.tables import daily, shares


class Sharing:
    def __init__(self, tables: TableService) -> None:
        self._tables = tables
        self._database = tables.database

    async def require_no_secret(self, table: Table, caller: Caller) -> None:
        """Raise Refused if others may still play the table's deal.

        The daily deal is known by its cards, so it does not matter which practice or puzzle they have passed through.
        A sealed deal passes through none, since its record cannot be opened.
        """
        today = day_of(self._tables.now())
        async with self._database.read() as connection:
            if await tournaments.is_sealed(connection, table.id):
                raise Refused("deal_still_open")
            # Today's cards reach a person only through their own attempt, and reading that needs no expert.
            attempt = await daily.attempt(connection, caller.id, today.toordinal())
        if attempt and _pattern((await self._tables.get(attempt.game_id)).play.round) == _pattern(table.play.round):
            raise Refused("daily_still_open", due=round(end_of(today)))

    @asynccontextmanager
    async def once(self, game_id: int, channel_id: int, part: str) -> AsyncIterator[None]:
        """Wrap the posting of a `part` of a game. Raises Refused if it has been posted in this channel."""
        if not await self._database.commit(shares.claim, game_id, channel_id, part):
            raise Refused("shared_already")
        try:
            yield
        except Exception:
            await self._database.commit(shares.release, game_id, channel_id, part)
            raise


def _pattern(round_: Round) -> list[list[list[int]]]:
    """The hands as dealt, in a form that stays the same when seats or suits are exchanged."""
    return sorted(
        sorted(sorted(card.rank for card in hand if card.suit is suit) for suit in Suit) for hand in round_.dealt
    )
