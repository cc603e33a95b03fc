"""Telling when chat has buried a board. Only message ids are kept, and only in memory."""

from collections import deque
from contextlib import suppress
from typing import Final

from cachetools import LRUCache

from cogs.delivery.calls import CallFailed, Calls

#: A board is buried under this many later public messages.
BURIED_UNDER: Final = 4
#: With room to spare, since turn pings come and go.
_KEPT: Final = 2 * BURIED_UNDER


class Chatter:
    def __init__(self) -> None:
        self._latest = LRUCache[int, deque[int]](50_000)
        self._recalled = LRUCache[int, bool](50_000)

    async def recall(self, channel_id: int, calls: Calls) -> None:
        """Look, once, at what a channel had before the bot started. Without Read Message History it seems empty."""
        if channel_id not in self._recalled:
            self._recalled[channel_id] = True
            with suppress(CallFailed):
                earlier = await calls.latest_messages(channel_id, _KEPT)
                self._latest[channel_id] = deque(sorted({*earlier, *self._latest.get(channel_id, ())}), _KEPT)

    def posted(self, channel_id: int, message_id: int) -> None:
        self._latest.setdefault(channel_id, deque(maxlen=_KEPT)).append(message_id)

    def deleted(self, channel_id: int, message_id: int) -> None:
        with suppress(KeyError, ValueError):
            self._latest[channel_id].remove(message_id)

    def buries(self, channel_id: int, board_id: int) -> bool:
        return sum(later > board_id for later in self._latest.get(channel_id, ())) >= BURIED_UNDER
