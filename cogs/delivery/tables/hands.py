"""Keeping each person's private hand up to date, and marking their older hand messages as replaced."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain

from bot.tables import latecomers
from bot.tables.table import Caller
from cogs.delivery.calls import MessageHandle
from cogs.delivery.failures import CallFailed
from cogs.delivery.languages import own_locale
from cogs.delivery.tables.channel import TableChannel
from cogs.screens.common.parts import Screen
from cogs.screens.tables.hand import replaced
from cogs.wording import Words, words


@dataclass(slots=True)
class PrivateHands:
    """A game's hand messages. Only tokens can edit them, and these are not stored, so a restart forgets every hand."""

    channel: TableChannel
    #: Called to ask for another sync: after a new hand is sent, or when a person can be reached only by a ping.
    sync_again: Callable[[], None]
    #: Each person's current hand, by user id. A handle with no message id can send the hand once the cards are dealt.
    live: dict[int, MessageHandle] = field(default_factory=dict)
    _replaced: dict[int, list[MessageHandle]] = field(default_factory=dict)

    def keep(self, user_id: int, handle: MessageHandle) -> None:
        old = self.live.get(user_id)
        if old and old.message_id and old.message_id != handle.message_id:
            if handle.message_id is None:
                return
            # New messages can arrive out of order. Keep the one lowest in the channel, which the person can see.
            if not handle.in_place and handle.message_id < old.message_id:
                old, handle = handle, old
            if not (self.channel.table.ending and old.shown >= self.channel.table.version):
                old.shown = -1
                self._replaced.setdefault(user_id, []).append(old)
        self.live[user_id] = handle

    def release(self, message_id: int) -> None:
        """Stop tracking a message that shows something else, so that no hand is drawn over it."""
        for user_id in [user_id for user_id, handle in self.live.items() if handle.message_id == message_id]:
            del self.live[user_id]
        for handles in self._replaced.values():
            handles[:] = [handle for handle in handles if handle.message_id != message_id]

    def mark_for_redraw(self, message_id: int) -> bool:
        """Mark a message for redrawing. Returns whether it is a current or replaced hand of this game."""
        handles = [one for one in chain(self.live.values(), *self._replaced.values()) if one.message_id == message_id]
        for handle in handles:
            handle.shown = -1
        return bool(handles)

    def forget(self) -> None:
        self.live.clear()
        self._replaced.clear()

    def reaches(self, user_id: int) -> bool:
        return user_id in self.live and self.live[user_id].token(self.channel.now()) is not None

    def behind(self) -> set[int]:
        """The user ids of people who have a message that needs redrawing."""
        stale = {user_id for user_id, handle in self.live.items() if self._is_stale(user_id, handle)}
        return stale | {user_id for user_id, handles in self._replaced.items() if any(old.shown < 0 for old in handles)}

    def _is_stale(self, user_id: int, handle: MessageHandle) -> bool:
        """Someone in a lobby, or in the queue for a seat, has no hand yet."""
        table = self.channel.table
        return table.round is not None and handle.shown < table.version and not latecomers.waits(table, user_id)

    async def sync(self, user_id: int) -> None:
        await self._draw(user_id)
        now = self.channel.now()
        # Keep the last two replaced hands even once they are marked, in case a slower edit overwrites the mark.
        handles = [handle for handle in self._replaced.pop(user_id, ()) if handle.token(now)]
        self._replaced[user_id] = [handle for handle in handles if handle.shown < 0 or handle in handles[-2:]]
        for handle in list(self._replaced[user_id]):
            if handle.shown < 0 and handle in self._replaced.get(user_id, ()):
                await self._send(handle, replaced(self.channel.table, self._words(user_id, handle)))
                handle.shown = 0

    async def _draw(self, user_id: int) -> None:
        table, handle = self.channel.table, self.live.get(user_id)
        seat = table.find(user_id)
        if handle is None or not self._is_stale(user_id, handle):
            return
        say = self._words(user_id, handle)
        reader = Caller(user_id, "", table.place.guild_id, table.place.channel_id)
        # A result that cannot be sent is not drawn, since drawing it counts its achievements as announced.
        unseen = seat is None or not self.reaches(user_id)
        screen = replaced(table, say) if unseen else await self.channel.context.pages.hand(table, reader, say)
        if self.live.get(user_id) is not handle:
            return
        promised = handle.message_id is None
        if (seat is not None or not promised) and await self._send(handle, screen):
            handle.shown = table.version
            if promised:
                self.keep(user_id, handle)
                self.sync_again()
        elif self.live.get(user_id) is handle:
            # Not an error: private messages vanish when a client reloads. The turn ping will offer a new hand.
            del self.live[user_id]
            self.sync_again()

    def _words(self, user_id: int, handle: MessageHandle) -> Words:
        """A person's language. `handle` supplies their Discord locale."""
        table = self.channel.table
        preferred = next((seat.preferences.language for seat in table.seats if seat.user_id == user_id), None)
        return words(own_locale(preferred, handle.interaction.locale if handle.interaction else table.place.language))

    async def _send(self, handle: MessageHandle, screen: Screen) -> bool:
        """Returns False if this handle can never again send or edit the message."""
        calls = self.channel.context.calls
        if (token := handle.token(self.channel.now())) is None:
            return False
        try:
            if handle.message_id is None:
                handle.message_id = await calls.follow_up(token, screen, private=True)
            else:
                with calls.edits.making(handle.message_id):
                    await calls.edit_by_token(token, handle, screen)
        except CallFailed as failed:
            if not failed.lasting:
                raise
            return False
        return True
