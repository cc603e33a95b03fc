"""A person's achievements. Each game, new or old, is gone over once: when they are next asked for."""

import json
from contextlib import suppress
from typing import Final

from bot.achievements.goals import EDITION, Played, counted_towards
from bot.achievements.record import Feats, Record
from bot.achievements.remarks import RESTS_FOR, choose_remark
from bot.game.records import from_record
from bot.game.round import Round
from bot.tables.service import TableService
from bot.tables.table import Table
from db import feats
from db.errors import StorageUnavailable
from db.tables import games

#: The most games that are gone over and stored at a time.
BATCH: Final = 100


class Achievements:
    def __init__(self, tables: TableService) -> None:
        self._tables = tables
        self._database = tables.database
        #: These are tried again after a restart, which may bring a release that can read them.
        self._unreadable = set[int]()

    async def record(self, user_id: int) -> Record:
        """However long the history takes to go over."""
        return Record((await self._feats(user_id, hurried=False))[0])

    async def record_if_quick(self, user_id: int) -> Record | None:
        """None while more than a batch of games is still to be gone over. Each call gets through one."""
        found, whole = await self._feats(user_id, hurried=True)
        return Record(found) if whole else None

    async def announce(self, user_id: int, game_id: int) -> Record | None:
        """As `record_if_quick`, for a game's result. That result takes on whatever no other has announced."""
        record = await self.record_if_quick(user_id)
        if not (record and (game := record.of(game_id)) and (untold := record.untold)):
            return record
        told = game._replace(told=" ".join([*game.told.split(), *untold]))
        await self._save(user_id, [told])
        return Record([told if one is game else one for one in record.games])

    async def _feats(self, user_id: int, *, hurried: bool) -> tuple[list[Feats], bool]:
        found, unsaved = list[Feats](), list[Feats]()
        rows = await self._database.fetch(feats.games_that_count, user_id)
        for game_id, finished_at, streak, edition, names, remark, told in rows:
            if edition == EDITION:
                found.append(Feats(game_id, finished_at, names, remark, told))
                continue
            if len(unsaved) == BATCH:
                await self._save(user_id, unsaved)
                if hurried:
                    return found, False
                unsaved = []
            if played := await self._played(game_id, user_id, streak):
                remark = choose_remark(played.table, [game.remark for game in found[-RESTS_FOR:]])
                found.append(Feats(game_id, finished_at, " ".join(counted_towards(played)), remark, told or ""))
                unsaved.append(found[-1])
        await self._save(user_id, unsaved)
        return found, True

    async def _played(self, game_id: int, user_id: int, streak: int) -> Played | None:
        for table in await self._tables.readable([] if game_id in self._unreadable else [game_id]):
            if (seat := table.find(user_id)) is None:  # erased just now
                return None
            with suppress(ValueError):  # an earlier round's record is damaged
                return Played(table, seat, await self._rounds(table, seat), streak)
        self._unreadable.add(game_id)
        return None

    async def _rounds(self, table: Table, seat: int) -> list[Round]:
        play, own = table.play, table.seats[seat]
        if own.forfeits or own.rounds_won_away:
            return []
        if play.round_number == 1:
            return [] if play.round.winner is None else [play.round]
        records = await self._database.fetch(games.records_of, table.id)
        return [from_record(json.loads(record)) for record in records[own.rounds_missed :]]

    async def _save(self, user_id: int, found: list[Feats]) -> None:
        rows = {
            one.game_id: {"edition": EDITION, "names": one.names, "remark": one.remark, "told": one.told}
            for one in found
        }
        if rows:
            with suppress(StorageUnavailable):  # they can be worked out again
                await self._database.commit(feats.put, user_id, rows)
