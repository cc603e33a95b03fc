"""Counting messages after a board, to tell when it is buried. Only ids are kept, in memory, where a game is open."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Final

from cogs.delivery.calls import DiscordCalls
from cogs.delivery.failures import CallFailed

#: A board is buried under this many later public messages.
BURIED_UNDER: Final = 4
#: Message ids kept per channel. There are some to spare, since turn pings are soon deleted.
_KEPT: Final = 2 * BURIED_UNDER


class ChatCounter:
    def __init__(self) -> None:
        self._channel_of: dict[int, int] = {}
        #: The newest message ids of each channel that is watched.
        self._latest: dict[int, tuple[int, ...]] = {}
        self._recalled: set[int] = set()

    def watch(self, channels: Mapping[int, int]) -> None:
        """Count chat in these channels (game id to channel id) until `forget` is called for each game."""
        for game_id, channel_id in channels.items():
            if self._channel_of.get(game_id) != channel_id:
                self.forget(game_id)
                self._channel_of[game_id] = channel_id
                self._latest.setdefault(channel_id, ())

    def forget(self, game_id: int) -> None:
        channel_id = self._channel_of.pop(game_id, None)
        if channel_id is not None and channel_id not in self._channel_of.values():
            del self._latest[channel_id]
            self._recalled.discard(channel_id)

    def watches(self, channel_id: int) -> bool:
        return channel_id in self._latest

    async def recall(self, channel_id: int, calls: DiscordCalls) -> None:
        """Fetch, once, a channel's chat from before the bot started. Without Read Message History it seems empty."""
        if self.watches(channel_id) and channel_id not in self._recalled:
            self._recalled.add(channel_id)
            with suppress(CallFailed):
                for message_id in await calls.latest_messages(channel_id, _KEPT):
                    self.posted(channel_id, message_id)

    def posted(self, channel_id: int, message_id: int) -> None:
        if self.watches(channel_id):
            self._latest[channel_id] = tuple(sorted({*self._latest[channel_id], message_id})[-_KEPT:])

    def deleted(self, channel_id: int, message_id: int) -> None:
        if latest := self._latest.get(channel_id):
            self._latest[channel_id] = tuple(other for other in latest if other != message_id)

    def buries(self, channel_id: int, board_id: int) -> bool:
        return sum(later > board_id for later in self._latest.get(channel_id, ())) >= BURIED_UNDER
