"""Keeping every game's messages current in the background. A burst of moves is drawn once, at its newest."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Final
from weakref import WeakValueDictionary

from cachetools import TTLCache

from bot.tables.table import Table
from cogs.delivery.background import Alarm, Work
from cogs.delivery.calls import Surface
from cogs.delivery.edits import Redo
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.place import Place
from cogs.delivery.readers import own_locale
from cogs.delivery.room import Props
from cogs.delivery.stage import Stage
from cogs.screens.parts import Screen
from cogs.wording import Words, words
from db.errors import StorageUnavailable

log = logging.getLogger(__name__)

#: Longer than a token lasts, after which a stage knows nothing that the database does not.
_REMEMBER: Final = 20 * 60
_RETRY_AFTER: Final = (1, 3, 10, 30, 120, 600)
_FLUSH_AFTER: Final = 2
_CATCH_UP_AGAIN: Final = 10
#: Boards a second. Each may need three calls, and Discord allows the whole bot 50 a second.
_CATCH_UP_RATE: Final = 12

_Sync = Callable[[], Awaitable[None]]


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
        #: The stage that last drew on each message.
        self._owners = WeakValueDictionary[int, Stage]()
        self._retrying: dict[int, _Show] = {}
        self._shown: dict[int, int] = {}
        self._flush = Alarm()
        self._catch_up_again = Alarm()
        props.calls.edits.on_covered = self._covered
        props.calls.edits.on_crossed = lambda message_id, redo: work.start(self._mend(message_id, redo))

    def stage(self, table: Table) -> Stage:
        return self._show(table).stage

    def board_sent(self, table: Table, surface: Surface) -> None:
        """An interaction's answer has just shown `table` in public."""
        surface.shown = -1 if surface.hurried else table.version
        stage = self.stage(table)
        stage.adopt_board(surface)
        self._own(stage)

    def hand_sent(self, table: Table, user_id: int, surface: Surface) -> None:
        """An answer has just shown a hand; or, with no message id, its token can send one after the deal."""
        # A hand of a game that ended long ago has nothing to replace, and will never change.
        if surface.superseded or (table.ending and table.id not in self._shows and table.id not in self._finished):
            return
        surface.shown = table.version if surface.message_id else -1
        show = self._show(table)
        show.stage.private_hands.keep(user_id, surface)
        self._own(show.stage)
        if table.ending:
            self._start(show, self._hand_syncs(show))

    async def tell(self, table: Table, user_id: int, screen: Callable[[Words], Screen]) -> bool:
        """Send a last private message to someone, through their last click. Returns whether that could be done."""
        line = self.stage(table).hands.pop(user_id, None)
        if line and (token := line.token(self._services.now())):
            with suppress(CallFailed, StorageUnavailable):
                say = words(own_locale(await self._services.profiles.language(user_id), token.locale))
                await self._props.calls.follow_up(token, screen(say), private=True)
                return True
        return False

    def visited(self, table: Table, place: Place, line: Surface | None) -> None:
        """A request that concerned `table` is over. `line` is its token, if it was answered."""
        show = self._show(table)
        show.stage.room.visited(place, line)
        self._publish(show)

    def publish(self, table: Table) -> None:
        self._publish(self._show(table))

    def _publish(self, show: _Show) -> None:
        table, syncs = show.stage.table, self._hand_syncs(show)
        if table.mode.has_board:
            syncs["board"] = show.stage.sync_board
            if table.mode.clocked:
                syncs["ping"] = show.stage.sync_ping
        self._start(show, syncs)

    def _hand_syncs(self, show: _Show) -> dict[object, _Sync]:
        stage = show.stage
        people = stage.private_hands.behind() | (stage.hands.keys() & show.running.keys())
        return {user_id: partial(stage.sync_hand, user_id) for user_id in people}

    def _start(self, show: _Show, syncs: dict[object, _Sync]) -> None:
        for key, sync in syncs.items():
            if key not in show.running:
                self._work.start(self._run(show, key, sync))
            show.running[key] = True
        self._rest_if_done(show)

    def _own(self, stage: Stage) -> None:
        for surface in (stage.board, *stage.hands.values()):
            if surface.message_id is not None:
                self._owners.setdefault(surface.message_id, stage)

    def _covered(self, message_id: int) -> None:
        if stage := self._owners.pop(message_id, None):
            stage.release(message_id)

    async def _mend(self, message_id: int, redo: Redo | None) -> None:
        """Draw a message again after overlapping edits: from its game if it shows one, or else as last answered."""
        if (stage := self._owners.get(message_id)) and stage.doubt(message_id):
            self.publish(stage.table)
        elif redo:
            with suppress(CallFailed), self._props.calls.edits.making(message_id):
                await redo()

    def catch_up(self) -> None:
        """Redraw the messages that a crash or an outage left behind."""
        self._work.start(self._catch_up())

    async def _catch_up(self) -> None:
        try:
            waiting = [game_id for game_id, show in self._retrying.items() if not show.stage.table.mode.has_board]
            for count, game_id in enumerate([*waiting, *await self._services.boards.left_behind()], 1):
                if self._work.stopping:
                    return
                for table in await self._services.tables.readable([game_id]):
                    self.publish(table)
                if count % _CATCH_UP_RATE == 0:
                    await asyncio.sleep(1)
        except StorageUnavailable:
            self._catch_up_again.set(_CATCH_UP_AGAIN, self.catch_up)

    async def close(self) -> None:
        for show in (*self._shows.values(), *self._retrying.values()):
            show.stage.close()
            show.retry.cancel()
        await self._save_shown()
        self._flush.cancel()

    def _show(self, table: Table) -> _Show:
        show = self._shows.get(table.id) or self._finished.pop(table.id, None) or self._retrying.get(table.id)
        if show is None:
            show = _Show(Stage(table, self._props, self.publish))
            self._own(show.stage)
        self._shows[table.id] = show  # which renews its time
        self._shown.pop(table.id, None)  # it may not be at rest for long
        if table.version >= show.stage.table.version:
            show.stage.table = table
            if table.mode.has_board and not table.tokens_only:
                self._props.chatter.watch({table.id: table.channel_id})
        return show

    async def _run(self, show: _Show, key: object, sync: _Sync) -> None:
        game_id = show.stage.table.id
        try:
            while show.running[key]:
                show.running[key] = False
                await sync()
                self._own(show.stage)
        except (CallFailed, StorageUnavailable) as error:
            if isinstance(error, CallFailed) and error.kind is Failure.CHANNEL_GONE:
                show.stage.go_dark()
                self._work.start(self.close_games("channel_id", show.stage.table.channel_id))
            elif not show.retry.is_set:
                log.warning("Game %d: a message is not up to date yet (%s)", game_id, error)
                self._retrying[game_id] = show
                show.retry.set(_RETRY_AFTER[min(show.failures, len(_RETRY_AFTER) - 1)], partial(self._retry, show))
                show.failures += 1
        except Exception:
            log.exception("Game %d could not be shown", game_id)
        finally:
            del show.running[key]
        self._rest_if_done(show)

    def _retry(self, show: _Show) -> None:
        self.publish(show.stage.table)
        self._retrying.pop(show.stage.table.id, None)

    async def close_games(self, place: str, place_id: int) -> None:
        """Close the games of a channel or server that is gone."""
        with suppress(StorageUnavailable):  # their own deadlines will close them instead
            for table in await self._services.tables.stop_all(place, place_id):
                stage = self.stage(table)
                # A server that has removed the bot still has the hands in it, and their tokens may still work.
                (stage.go_dark if place == "channel_id" else stage.room.go_dark)()
                self.publish(table)

    def _rest_if_done(self, show: _Show) -> None:
        if show.running or show.retry.is_set:
            return
        table, show.failures = show.stage.table, 0
        if not show.stage.settled:
            return
        if table.ending:
            show.stage.close()
            self._props.chatter.forget(table.id)
            self._shows.pop(table.id, None)
            self._finished[table.id] = show
        if table.mode.has_board:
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
