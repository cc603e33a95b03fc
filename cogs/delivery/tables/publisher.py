"""Updating every game's messages in the background. After a burst of moves, only the newest state is drawn."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Final
from weakref import WeakValueDictionary

from cachetools import LRUCache, TTLCache

from bot.errors import Reason
from bot.tables.table import Table
from cogs.background.worker import Urgency, Worker
from cogs.delivery.calls import MessageHandle
from cogs.delivery.channel_access import ChannelAccess
from cogs.delivery.failures import CallFailed, Failure, tolerating
from cogs.delivery.languages import own_locale
from cogs.delivery.pacing import Load
from cogs.delivery.reply import Reply, twice
from cogs.delivery.tables.channel import DeliveryContext
from cogs.delivery.tables.messages import Part, TableMessages
from cogs.screens.common.parts import Screen
from cogs.screens.tables.board import paused
from cogs.wording import Words, words
from db.errors import StorageUnavailable

#: Seconds to keep an idle game's TableMessages. By then its tokens have expired, and the database has all the rest.
_REMEMBER: Final = 20 * 60
_SAVE_AFTER: Final = 2
_WAIT_FOR_BOARD: Final = 3
_MANY_GAMES: Final = 100
#: Seconds between sending the messages that were put off, while the loop is busy and once it is not.
_SLOWLY, _QUICKLY = 0.1, 0.005
#: Games loaded each second when catching up. Each may need three calls, which is about what the pacer allows.
_CATCH_UP_RATE: Final = 10


class Publisher:
    def __init__(self, context: DeliveryContext, worker: Worker) -> None:
        self._context = context
        self._services = context.services
        self._worker = worker
        self._load = Load()
        #: The messages that are giving way to clicks, oldest first.
        self._put_off: dict[tuple[TableMessages, Part], None] = {}
        #: A game has one TableMessages for as long as either cache below, or one of the worker's jobs, holds it.
        self._messages = WeakValueDictionary[int, TableMessages]()
        self._recent = TTLCache[int, TableMessages](100_000, _REMEMBER, self._services.now)
        # Finished games are kept briefly, so that a slow answer with an older position is replaced by the final one.
        self._finished = TTLCache[int, TableMessages](100_000, 120, self._services.now)
        #: By the task that is answering a request, the tables that it has changed or shown.
        self._requests: dict[object, dict[int, Table]] = {}
        self._shown: dict[int, int] = {}
        self._behind: list[int] = []
        self._paused = LRUCache[int, bool](10_000)

    @contextmanager
    def answering(self, reply: Reply, access: ChannelAccess) -> Iterator[dict[int, Table]]:
        """Put off whatever this task publishes until it has answered, so that no message is drawn twice."""
        touched = self._requests[task := asyncio.current_task()] = {}
        try:
            yield touched
        finally:
            del self._requests[task]
            for table in touched.values():
                self._of(table).channel.visited(access, reply.handle() if reply.shown else None)
                self.publish(table)

    def publish(self, table: Table, urgency: Urgency = Urgency.GAME) -> None:
        if (touched := self._requests.get(asyncio.current_task())) is not None:
            if table.id not in touched or table.version >= touched[table.id].version:
                touched[table.id] = table
            return
        messages = self._of(table)
        public = ("board",) if table.occasion.personal else ("board", "ping", *["alert"] * messages.alert.owed)
        self._sync_soon(messages, [*messages.hands_behind(), *public * table.occasion.has_board], urgency)

    async def revise(self, game_id: int) -> None:
        """Draw a game's messages again where they are, since a figure on them has changed."""
        for table in await self._services.tables.readable([game_id]):
            self._of(table).public_board.take_back()
            self.publish(table, Urgency.OTHER)

    async def board_id(self, table: Table) -> int | None:
        return (await self._loaded(table)).channel.board.message_id

    async def needs_new_board(self, table: Table) -> bool:
        """Whether the board is buried in chat, or cannot be edited."""
        return await (await self._loaded(table)).public_board.out_of_sight()

    async def check_board(self, table: Table) -> None:
        """Draw the board again, which reveals whether it was deleted."""
        (await self._loaded(table)).channel.board.shown = -1

    async def ping_nobody(self, table: Table) -> None:
        """Have a new lobby's board ping none of the people whom it invites."""
        (await self._loaded(table)).channel.had_board = True

    async def answer_with_board(
        self,
        table: Table,
        answer: Callable[[Screen], Awaitable[MessageHandle]],
        original: MessageHandle | None = None,
        after: int = 0,
    ) -> None:
        """Answer an interaction with the board. If that makes a new board, give the handle of its `original` answer."""
        messages = await self._loaded(table)

        async def send() -> MessageHandle:
            return await answer(await messages.public_board.screen(table))

        async with messages.public_board.answering(original, after):
            handle = await twice(send, Failure.BAD_EMOJI)
            handle.shown = -1 if handle.hurried else table.version
            messages.public_board.adopt(handle)
            self._claim(messages)

    async def post_board(self, table: Table) -> None:
        """Post a new board, and wait a little for it, so that what is sent next comes below it."""
        messages = await self._loaded(table)
        messages.public_board.move()
        if task := self._worker.want(self._sync, messages, "board", urgency=Urgency.GAME):
            await asyncio.wait([task], timeout=_WAIT_FOR_BOARD)

    def hand_sent(self, table: Table, user_id: int, handle: MessageHandle) -> None:
        """Record that an answer has shown a hand. A `handle` with no message id is kept to send the hand later."""
        # A hand of a game that ended long ago has nothing to replace, and will never change.
        if handle.superseded or (table.ending and table.id not in self._messages):
            return
        handle.shown = table.version if handle.message_id else -1
        messages = self._of(table)
        messages.private_hands.keep(user_id, handle)
        self._claim(messages)
        if table.ending:
            self._sync_soon(messages, messages.hands_behind(), Urgency.GAME)

    async def tell(self, table: Table, user_id: int, screen: Callable[[Words], Screen]) -> bool:
        """Send someone a last private message, using their last click's token. Returns whether it was sent."""
        handle = self._of(table).private_hands.live.pop(user_id, None)
        if handle and (token := handle.token(self._services.now())):
            with suppress(CallFailed, StorageUnavailable):
                say = words(own_locale(await self._services.profiles.language(user_id), token.locale))
                await self._context.calls.follow_up(token, screen(say), private=True)
                return True
        return False

    def show_pause(self, game_id: int, reason: Reason) -> None:
        """Put a notice on the board of a game that cannot be read, so that it does not look playable."""
        if game_id not in self._paused:
            self._paused[game_id] = True
            self._worker.want(self._show_pause, game_id, reason)

    async def _show_pause(self, game_id: int, reason: Reason) -> None:
        if where := await self._services.boards.where(game_id):
            screen = paused(reason, words(await self._services.boards.language(game_id)))
            with tolerating(Failure.CHANNEL_GONE):
                board_id = await self._context.calls.edit_or_post(*where, screen, f"paused {game_id}")
                await self._services.boards.set_messages(game_id, board_id=board_id)

    async def watch_channels(self) -> None:
        self._context.chat.watch(await self._services.boards.channels())

    async def catch_up(self) -> None:
        """Redraw the messages that a crash or an outage left out of date."""
        failing = [game_id for game_id, messages in self._messages.items() if messages.waiting]
        self._behind = [*failing, *await self._services.boards.left_behind()]
        self._worker.want(self._catch_up_on_some, urgency=Urgency.GAME)

    async def _catch_up_on_some(self) -> float | None:
        some = self._behind[:_CATCH_UP_RATE]
        for table in await self._services.tables.readable(some):
            self.publish(table, Urgency.OTHER if table.ending else Urgency.GAME)
        if self._behind[:_CATCH_UP_RATE] == some:
            del self._behind[:_CATCH_UP_RATE]
        return 1 if self._behind else None

    async def close_games(self, place: str, place_id: int) -> None:
        """Close the games of a channel or server that is gone."""
        for messages in list(self._messages.values()):
            if getattr(messages.table.place, place) == place_id and not messages.table.place.tokens_only:
                messages.channel.mark_gone()
        if place == "channel_id":
            await self._services.tournaments.move_tables_from(place_id)
        for table in await self._services.tables.stop_all(place, place_id):
            self._of(table).channel.mark_gone()
            if place == "channel_id":  # if the bot was only removed from the server, the hands' tokens may still work
                self._of(table).private_hands.forget()

    async def save_shown(self) -> None:
        """Shown versions are saved in batches, since losing a batch costs only a needless redraw."""
        if shown := dict(self._shown):
            await self._services.boards.mark_shown(shown)
            self._shown = dict(self._shown.items() - shown.items())

    def _of(self, table: Table) -> TableMessages:
        if (messages := self._messages.get(table.id)) is None:
            messages = self._messages[table.id] = TableMessages(table, self._context, self.publish)
        self._recent[table.id] = messages  # assigning again restarts the cache entry's lifetime
        self._shown.pop(table.id, None)  # the game may be about to change, so do not mark it as shown
        if table.version >= messages.table.version:
            messages.channel.table = table
            if table.occasion.has_board and not table.place.tokens_only:
                self._context.chat.watch({table.id: table.place.channel_id})
        return messages

    async def _loaded(self, table: Table) -> TableMessages:
        self.publish(table)
        await (messages := self._of(table)).channel.load()
        self._claim(messages)
        return messages

    def _claim(self, messages: TableMessages) -> None:
        for handle in (messages.channel.board, *messages.private_hands.live.values()):
            if handle.message_id is not None:
                self._context.calls.edits.owners.setdefault(handle.message_id, messages)

    def _sync_soon(self, messages: TableMessages, parts: Iterable[Part], urgency: Urgency) -> None:
        for part in parts:
            messages.waiting.add(part)
            if self._load.is_high() and len(self._recent) > _MANY_GAMES and messages.can_lag(part):
                self._put_off[messages, part] = None
                self._worker.want(self._send_put_off, urgency=Urgency.GAME)
            else:
                self._sync_now(messages, part, urgency)
        self._note_if_settled(messages)

    def _sync_now(self, messages: TableMessages, part: Part, urgency: Urgency) -> None:
        self._put_off.pop((messages, part), None)
        self._worker.want(self._sync, messages, part, urgency=Urgency.HAND if isinstance(part, int) else urgency)

    async def _send_put_off(self) -> None:
        while self._put_off:
            self._sync_now(*next(iter(self._put_off)), Urgency.GAME)
            await asyncio.sleep(_SLOWLY if self._load.is_high() else _QUICKLY)

    async def _sync(self, messages: TableMessages, part: Part) -> float | None:
        try:
            wait = await messages.sync(part)
        except CallFailed as failed:
            if failed.kind is not Failure.CHANNEL_GONE:
                raise
            messages.channel.mark_gone()
            self._worker.want(self.close_games, "channel_id", messages.table.place.channel_id)
            return 1
        self._claim(messages)
        self._sync_soon(messages, messages.waiting & {"ping"} if part == "board" else (), Urgency.GAME)
        return wait

    def _note_if_settled(self, messages: TableMessages) -> None:
        if messages.settled:
            if (table := messages.table).ending:
                self._context.chat.forget(table.id)
                if table.occasion.personal:  # the hands of any other show a running score, which can yet change
                    self._finished[table.id] = self._recent.pop(table.id, messages)
            if table.occasion.has_board:
                self._shown[table.id] = table.version
                self._worker.want(self.save_shown, urgency=Urgency.GAME, after=_SAVE_AFTER)
