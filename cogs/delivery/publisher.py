"""Keeping every game's messages current in the background. A burst of moves is drawn once, at its newest."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Final

from cachetools import TTLCache

from bot.tables.errors import StorageUnavailable
from bot.tables.table import Kind, Table
from cogs.delivery.background import Alarm, Work
from cogs.delivery.calls import CallFailed, Failure, Surface
from cogs.delivery.stage import Props, Stage

log = logging.getLogger(__name__)

#: Longer than a token lasts, after which a stage knows nothing that the database does not.
_REMEMBER: Final = 20 * 60
_RETRY_AFTER: Final = (2, 10, 30, 120, 600)
_FLUSH_AFTER: Final = 2
#: Boards a second. Each may need three calls, and Discord allows the whole bot 50 a second.
_CATCH_UP_RATE: Final = 12


@dataclass(slots=True)
class _Show:
    stage: Stage
    #: For each message being synced, whether the table has changed since that began.
    running: dict[object, bool] = field(default_factory=dict)
    failures: int = 0
    retry: Alarm = field(default_factory=Alarm)


class Publisher:
    def __init__(self, props: Props, work: Work) -> None:
        self._props = props
        self._services = props.services
        self._work = work
        self._shows = TTLCache[int, _Show](100_000, _REMEMBER, self._services.now)
        # Kept briefly, so that a slow answer which shows an older position is drawn over with the final one.
        self._finished = TTLCache[int, _Show](100_000, 120, self._services.now)
        self._shown: dict[int, int] = {}
        self._flush = Alarm()
        self._catch_up_again = Alarm()

    def stage(self, table: Table) -> Stage:
        return self._show(table).stage

    def board_sent(self, table: Table, surface: Surface) -> None:
        """An interaction's answer has just shown `table` in public."""
        surface.shown = table.version
        self.stage(table).adopt_board(surface)

    def hand_sent(self, table: Table, user_id: int, surface: Surface) -> None:
        """An answer has just shown a hand; or, with no message id, its token can send one after the deal."""
        if table.kind is not Kind.DAILY and not table.ending:
            surface.shown = table.version if surface.message_id else -1
            self.stage(table).hands[user_id] = surface
        elif show := self._shows.get(table.id):
            show.stage.hands.pop(user_id, None)

    def publish(self, table: Table) -> None:
        if table.kind is Kind.DAILY:
            return
        show = self._show(table)
        stage = show.stage
        syncs: dict[object, Callable[[], Awaitable[None]]] = {
            user_id: partial(stage.sync_hand, user_id)
            for user_id, line in stage.hands.items()
            if line.shown < stage.table.version or user_id in show.running
        }
        syncs["board"] = stage.sync_board
        if table.kind is Kind.TABLE:
            syncs["ping"] = stage.sync_ping
        for key, sync in syncs.items():
            if key not in show.running:
                self._work.start(self._run(show, key, sync))
            show.running[key] = True

    def catch_up(self) -> None:
        """Redraw the boards that a crash left behind."""
        self._work.start(self._catch_up())

    async def _catch_up(self) -> None:
        try:
            for count, game_id in enumerate(await self._services.boards.left_behind(), 1):
                if self._work.stopping:
                    return
                for table in await self._services.tables.readable([game_id]):
                    self.publish(table)
                if count % _CATCH_UP_RATE == 0:
                    await asyncio.sleep(1)
        except StorageUnavailable:
            self._catch_up_again.set(_RETRY_AFTER[1], self.catch_up)

    async def close(self) -> None:
        for show in self._shows.values():
            show.stage.close()
            show.retry.cancel()
        await self._save_shown()
        self._flush.cancel()

    def _show(self, table: Table) -> _Show:
        show = (
            self._shows.get(table.id)
            or self._finished.pop(table.id, None)
            or _Show(Stage(table, self._props, self.publish))
        )
        self._shows[table.id] = show  # which renews its time
        if table.version >= show.stage.table.version:
            show.stage.table = table
        return show

    async def _run(self, show: _Show, key: object, sync: Callable[[], Awaitable[None]]) -> None:
        game_id = show.stage.table.id
        try:
            while show.running[key]:
                show.running[key] = False
                await sync()
        except (CallFailed, StorageUnavailable) as error:
            if isinstance(error, CallFailed) and error.kind is Failure.CHANNEL_GONE:
                show.stage.go_dark()
                self._work.start(self.close_games("channel_id", show.stage.table.channel_id))
            elif not show.retry.is_set:
                log.warning("Game %d: a message is not up to date yet (%s)", game_id, error)
                show.retry.set(
                    _RETRY_AFTER[min(show.failures, len(_RETRY_AFTER) - 1)], lambda: self.publish(show.stage.table)
                )
                show.failures += 1
        except Exception:
            log.exception("Game %d could not be shown", game_id)
        finally:
            del show.running[key]
        if not show.running and not show.retry.is_set and show.stage.settled:
            self._rest(show)

    async def close_games(self, place: str, place_id: int) -> None:
        """Close the games of a channel or server that is gone."""
        with suppress(StorageUnavailable):  # their own deadlines will close them instead
            for table in await self._services.tables.stop_all(place, place_id):
                self.stage(table).go_dark()
                self.publish(table)

    def _rest(self, show: _Show) -> None:
        table, show.failures = show.stage.table, 0
        if table.ending:
            show.stage.close()
            self._shows.pop(table.id, None)
            self._finished[table.id] = show
        self._shown[table.id] = table.version
        self._plan_flush()

    def _plan_flush(self) -> None:
        # Written in batches: all that a lost batch costs is a needless redraw.
        if not self._flush.is_set:
            self._flush.set(_FLUSH_AFTER, lambda: self._work.start(self._save_shown()))

    async def _save_shown(self) -> None:
        shown, self._shown = self._shown, {}
        try:
            if shown:
                await self._services.boards.mark_shown(shown)
        except StorageUnavailable:
            self._shown = shown | self._shown
            self._plan_flush()
