"""Updating every game's messages in the background. After a burst of moves, only the newest state is drawn."""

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
from cogs.background.work import Alarm, Work
from cogs.delivery.calls import MessageHandle
from cogs.delivery.channel_access import ChannelAccess
from cogs.delivery.edits import Redo
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.languages import own_locale
from cogs.delivery.tables.channel import DeliveryContext
from cogs.delivery.tables.messages import TableMessages
from cogs.screens.common.parts import Screen
from cogs.wording import Words, words
from db.errors import StorageUnavailable

log = logging.getLogger(__name__)

#: Seconds to keep an idle game's TableMessages. By then its tokens have expired, and the database has all the rest.
_REMEMBER: Final = 20 * 60
#: Seconds before each successive retry of a failed sync.
_RETRY_AFTER: Final = (1, 3, 10, 30, 120, 600)
_FLUSH_AFTER: Final = 2
_WAIT_FOR_BOARD: Final = 3
_CATCH_UP_AGAIN: Final = 10
#: Boards redrawn per second when catching up. Each may need three calls, and Discord allows the whole bot 50 a second.
_CATCH_UP_RATE: Final = 12

_Sync = Callable[[], Awaitable[None]]


@dataclass(slots=True)
class _Job:
    messages: TableMessages
    #: For each message being synced, whether the table has changed since that began.
    running: dict[object, bool] = field(default_factory=dict)
    tasks: dict[object, asyncio.Task[None]] = field(default_factory=dict)
    failures: int = 0
    retry: Alarm = field(default_factory=Alarm)


class Publisher:
    def __init__(self, context: DeliveryContext, work: Work) -> None:
        self._context = context
        self._services = context.services
        self._work = work
        self._jobs = TTLCache[int, _Job](100_000, _REMEMBER, self._services.now)
        # Finished games are kept briefly, so that a slow answer with an older position is replaced by the final one.
        self._finished = TTLCache[int, _Job](100_000, 120, self._services.now)
        #: By message id, the TableMessages that last drew on that message.
        self._owners = WeakValueDictionary[int, TableMessages]()
        self._retrying: dict[int, _Job] = {}
        self._shown: dict[int, int] = {}
        self._flush = Alarm()
        self._catch_up_again = Alarm()
        context.calls.edits.on_covered = self._covered
        context.calls.edits.on_crossed = lambda message_id, redo: work.start(
            self._redraw_after_overlap(message_id, redo)
        )

    def messages_of(self, table: Table) -> TableMessages:
        return self._job_for(table).messages

    def board_sent(self, table: Table, handle: MessageHandle) -> None:
        """Record that an interaction's answer has just shown `table` as a public board."""
        handle.shown = -1 if handle.hurried else table.version
        messages = self.messages_of(table)
        messages.public_board.adopt(handle)
        self._own(messages)

    def hand_sent(self, table: Table, user_id: int, handle: MessageHandle) -> None:
        """Record that an answer has shown a hand. A `handle` with no message id is kept to send the hand later."""
        # A hand of a game that ended long ago has nothing to replace, and will never change.
        if handle.superseded or (table.ending and table.id not in self._jobs and table.id not in self._finished):
            return
        handle.shown = table.version if handle.message_id else -1
        job = self._job_for(table)
        job.messages.private_hands.keep(user_id, handle)
        self._own(job.messages)
        if table.ending:
            self._start(job, self._hand_syncs(job))

    async def tell(self, table: Table, user_id: int, screen: Callable[[Words], Screen]) -> bool:
        """Send someone a last private message, using their last click's token. Returns whether it was sent."""
        handle = self.messages_of(table).private_hands.live.pop(user_id, None)
        if handle and (token := handle.token(self._services.now())):
            with suppress(CallFailed, StorageUnavailable):
                say = words(own_locale(await self._services.profiles.language(user_id), token.locale))
                await self._context.calls.follow_up(token, screen(say), private=True)
                return True
        return False

    def visited(self, table: Table, access: ChannelAccess, handle: MessageHandle | None) -> None:
        """Update a table's messages after a request for it ends. `handle` has its token, if it was answered."""
        job = self._job_for(table)
        job.messages.channel.visited(access, handle)
        self._publish(job)

    def publish(self, table: Table) -> None:
        self._publish(self._job_for(table))

    async def post_board(self, table: Table) -> None:
        """Post a new board, and wait a little for it, so that what is sent next comes below it."""
        job = self._job_for(table)
        job.messages.public_board.move()
        self._start(job, {"board": job.messages.public_board.sync})
        await asyncio.wait([job.tasks["board"]], timeout=_WAIT_FOR_BOARD)

    def _publish(self, job: _Job) -> None:
        table, syncs = job.messages.table, self._hand_syncs(job)
        if table.mode.has_board:
            syncs["board"] = job.messages.public_board.sync
            if table.mode.clocked:
                syncs["ping"] = job.messages.turn_ping.sync
        self._start(job, syncs)

    def _hand_syncs(self, job: _Job) -> dict[object, _Sync]:
        messages = job.messages
        people = messages.private_hands.behind() | (messages.private_hands.live.keys() & job.running.keys())
        return {user_id: partial(messages.private_hands.sync, user_id) for user_id in people}

    def _start(self, job: _Job, syncs: dict[object, _Sync]) -> None:
        for key, sync in syncs.items():
            if key not in job.running:
                job.tasks[key] = asyncio.create_task(self._run(job, key, sync))
                self._work.add(job.tasks[key])
            job.running[key] = True
        self._record_if_done(job)

    def _own(self, messages: TableMessages) -> None:
        for handle in (messages.channel.board, *messages.private_hands.live.values()):
            if handle.message_id is not None:
                self._owners.setdefault(handle.message_id, messages)

    def _covered(self, message_id: int) -> None:
        if messages := self._owners.pop(message_id, None):
            messages.release(message_id)

    async def _redraw_after_overlap(self, message_id: int, redo: Redo | None) -> None:
        """Redraw a message after overlapping edits: from its game if it has one, or else as it was last answered."""
        if (messages := self._owners.get(message_id)) and messages.doubt(message_id):
            self.publish(messages.table)
        elif redo:
            with suppress(CallFailed), self._context.calls.edits.making(message_id):
                await redo()

    def catch_up(self) -> None:
        """Redraw the messages that a crash or an outage left out of date."""
        self._work.start(self._catch_up())

    async def _catch_up(self) -> None:
        try:
            waiting = [game_id for game_id, job in self._retrying.items() if not job.messages.table.mode.has_board]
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
        for job in (*self._jobs.values(), *self._retrying.values()):
            job.messages.turn_ping.close()
            job.retry.cancel()
        await self._save_shown()
        self._flush.cancel()
        self._catch_up_again.cancel()

    def _job_for(self, table: Table) -> _Job:
        job = self._jobs.get(table.id) or self._finished.pop(table.id, None) or self._retrying.get(table.id)
        if job is None:
            job = _Job(TableMessages(table, self._context, self.publish))
            self._own(job.messages)
        self._jobs[table.id] = job  # assigning again restarts the cache entry's lifetime
        self._shown.pop(table.id, None)  # the game may be about to change, so do not mark it as shown
        if table.version >= job.messages.table.version:
            job.messages.table = table
            if table.mode.has_board and not table.tokens_only:
                self._context.chat.watch({table.id: table.channel_id})
        return job

    async def _run(self, job: _Job, key: object, sync: _Sync) -> None:
        game_id = job.messages.table.id
        try:
            while job.running[key]:
                job.running[key] = False
                await sync()
                self._own(job.messages)
        except (CallFailed, StorageUnavailable) as error:
            if isinstance(error, CallFailed) and error.kind is Failure.CHANNEL_GONE:
                job.messages.go_dark()
                self._work.start(self.close_games("channel_id", job.messages.table.channel_id))
            elif not job.retry.is_set:
                log.warning("Game %d: a message is not up to date yet (%s)", game_id, error)
                self._retrying[game_id] = job
                job.retry.set(_RETRY_AFTER[min(job.failures, len(_RETRY_AFTER) - 1)], partial(self._retry, job))
                job.failures += 1
        except Exception:
            log.exception("Game %d could not be shown", game_id)
        finally:
            del job.running[key], job.tasks[key]
        self._record_if_done(job)

    def _retry(self, job: _Job) -> None:
        self.publish(job.messages.table)
        self._retrying.pop(job.messages.table.id, None)

    async def close_games(self, place: str, place_id: int) -> None:
        """Close the games of a channel or server that is gone."""
        with suppress(StorageUnavailable):  # their own deadlines will close them instead
            for table in await self._services.tables.stop_all(place, place_id):
                messages = self.messages_of(table)
                # If the bot was only removed from the server, the hands still exist and their tokens may still work.
                (messages.go_dark if place == "channel_id" else messages.channel.go_dark)()
                self.publish(table)

    def _record_if_done(self, job: _Job) -> None:
        if job.running or job.retry.is_set:
            return
        table, job.failures = job.messages.table, 0
        if not job.messages.settled:
            return
        if table.ending:
            job.messages.turn_ping.close()
            self._context.chat.forget(table.id)
            self._jobs.pop(table.id, None)
            self._finished[table.id] = job
        if table.mode.has_board:
            self._shown[table.id] = table.version
            self._plan_flush()

    def _plan_flush(self) -> None:
        # Shown versions are saved in batches, since losing a batch costs only a needless redraw.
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
