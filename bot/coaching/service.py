"""Hints during a game, and reviews and records after it."""

import json
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Final, NamedTuple

from cachetools import LRUCache

from bot import limits
from bot.coaching.reports import as_played
from bot.cpu.hints import Hint, hint
from bot.cpu.levels import Level
from bot.cpu.review import Review, review
from bot.days import day_of
from bot.errors import Refused
from bot.game.records import from_record
from bot.game.round import Round
from bot.tables import play
from bot.tables.helped import Help
from bot.tables.service import TableService
from bot.tables.store import write_record
from bot.tables.table import Caller, Table
from db import tournaments
from db.tables import games

PAGE_SIZE: Final = 25


class PastGames(NamedTuple):
    #: Each game with the day on which it began, newest first.
    games: list[tuple[Table, date]]
    page: int
    has_older: bool
    #: By id, each game's number among the person's own, which tells like games apart.
    numbers: dict[int, int]


class Coaching:
    def __init__(self, tables: TableService) -> None:
        self._tables = tables
        self._reviews = LRUCache[tuple[str, int], Review](128)
        self._reviewing = limits.Capacity(limits.REVIEWS_AT_ONCE)

    async def hint(self, table: Table, caller: Caller) -> tuple[Table, Hint]:
        """The table as it now stands, and the hint for the caller's move. Call `play.take_hint` first."""
        view = table.play.round.view(table.seat_of(caller))
        if len(view.legal_moves()) == 1:
            return table, hint(view, Level.HARD)
        with suppress(Refused):  # the expert is off, or not ready
            return table, await self._tables.expert_pool.search(hint, view, Level.EXPERT)
        advice = hint(view, Level.HARD)
        given = Help(table.play.round_number, len(view.history), advice.move)
        return (await self._tables.change(table.id, lambda latest: play.note_hint(latest, given), caller)).state, advice

    async def records(self, game_id: int, caller: Caller, number: int = 1) -> tuple[Table, list[str]]:
        """A game, and the records of its rounds that are no longer secret: those won, and one that was cut short.

        Refused unless round `number` is among them.
        """
        table = await self._tables.get(game_id)
        if table.find(caller.id) is None:  # a person's own game opens in any chat; another's, only where it was played
            table = await self._tables.get(game_id, caller)
        round_ = table.play.round
        async with self._tables.database.read() as connection:
            if table.occasion.sealed and await tournaments.is_sealed(connection, game_id):
                raise Refused("deal_still_open")
            records = list(await games.records_of(connection, game_id))
        if table.ending and round_.winner is None:
            records.append(write_record(round_))
        if not 1 <= number <= len(records):
            raise Refused("not_over")
        return table, records

    async def round(self, game_id: int, caller: Caller, number: int) -> tuple[Table, Round]:
        """A game and its round `number`, counted from 1. Refused while that round's cards are still secret."""
        table, records = await self.records(game_id, caller, number)
        return table, from_record(json.loads(records[number - 1]))

    async def review(self, game_id: int, caller: Caller, number: int) -> tuple[Table, Review, int]:
        """Review round `number` from the caller's seat. Also returns how many rounds can be reviewed."""
        table, records = await self.records(game_id, caller, number)
        seat = table.find(caller.id)
        if seat is None:  # a spectator gets the review of the first person's seat
            seat = next(index for index, one in enumerate(table.seats) if one.level is None)
        key = records[number - 1], seat
        if (found := self._reviews.get(key)) is None:
            with self._reviewing.taken():
                found = self._reviews[key] = await self._tables.expert_pool.search(_review, *key)
        if len(found.verdicts) <= table.play.first_move:
            raise Refused("nothing_to_review")
        found = as_played(found, table.play, number)
        if number <= table.seats[seat].rounds_missed:  # a CPU played the seat then
            found = replace(
                found, unchosen=frozenset(at for at, one in enumerate(found.round.history) if one.seat == seat)
            )
        return table, found, len(records)

    async def past_games(self, caller: Caller, page: int) -> PastGames:
        """A page of the caller's finished games, from every chat. Games in which no move was made are left out."""
        rows = await self._tables.database.fetch(games.finished_by, caller.id, (page - 1) * PAGE_SIZE, PAGE_SIZE + 1)
        days = {row.id: day_of(row.created_at) for row in rows[:PAGE_SIZE]}
        tables = [
            table for table in await self._tables.readable(list(days)) if table.position > (1, table.play.first_move)
        ]
        numbers = {row.id: row.number for row in rows}
        return PastGames([(table, days[table.id]) for table in tables], page, len(rows) > PAGE_SIZE, numbers)


def _review(record: str, seat: int) -> Review:
    return review(from_record(json.loads(record)), seat)
