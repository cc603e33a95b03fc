"""A game's channel: getting public messages in and out of it, and knowing after a kill which are there."""

import asyncio
import json
import logging
import math
import secrets
import time
from dataclasses import dataclass
from typing import Any, Final, NamedTuple

from bot.services import Services
from bot.tables.table import Table
from cogs.delivery.calls import Calls, Surface
from cogs.delivery.chatter import Chatter
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.place import Place
from cogs.screens.cards import Suits
from cogs.screens.parts import Screen

log = logging.getLogger(__name__)

#: How long a channel that refused the bot is left alone.
SILENCE: Final = 600


@dataclass(frozen=True, slots=True)
class Props:
    """What every stage works with."""

    services: Services
    calls: Calls
    suits: Suits
    chatter: Chatter


class Answer(NamedTuple):
    """An interaction whose answer may be a board, though Discord has not said so."""

    line: Surface
    #: Only a later message can be that board. After a deferral, `@original` may be the one that was clicked.
    after: int


class Room:
    """A message is noted in the database before it is sent, and stays noted until it is known to be gone."""

    def __init__(self, table: Table, props: Props) -> None:
        self._table = table
        self.props = props
        self.now = props.services.now
        self.board = Surface(table.board_id)
        self.ping = Surface(table.ping_id)
        self.pinged = table.pinged
        notes = json.loads(table.delivery or "{}")
        #: The result of a game in its own thread has been posted in the channel that it came from.
        self.reported: bool = notes.get("reported", False)
        self.pictures: bool = not notes.get("no_pictures")
        self.answers = [
            Answer(Surface(None, props.calls.revive(token, table.channel_id), expires_at, original=True), after)
            for token, expires_at, after in notes.get("answers", ())
        ]
        #: The nonce of each post whose outcome is unknown, by what the post was for.
        self.unsure: dict[str, str] = notes.get("unsure", {})
        self._discarded = [Surface(message_id) for message_id in notes.get("discarded", ())]
        self._deleting: list[Surface] = []
        #: The latest click. On tokens alone, its follow-ups are the only way to post.
        self._spare = Surface()
        self._silent_until = 0.0
        self.gone = False
        self._saved = (table.board_id, table.ping_id, table.pinged, table.delivery)
        self._saving = asyncio.Lock()
        self.table = table

    @property
    def table(self) -> Table:
        return self._table

    @table.setter
    def table(self, table: Table) -> None:
        self._table = table
        # No message in a thread is as old as the thread. This one is the lobby, which stays where it is.
        if table.parent_id and self.board.message_id and self.board.message_id <= table.channel_id:
            self.board, self.answers, self._discarded = Surface(), [], []

    @property
    def silenced(self) -> bool:
        return time.monotonic() < self._silent_until

    @property
    def can_post(self) -> bool:
        # One follow-up is left for the hand that this click may have been promised.
        spare = self._spare.token(self.now()) is not None and self._spare.follow_ups_left > 1
        return not self.silenced and (spare or not self.table.tokens_only)

    @property
    def can_post_until(self) -> float:
        return (self._spare.expires_at if self.table.tokens_only else math.inf) if self.can_post else 0

    @property
    def tidy(self) -> bool:
        """Whether every public message of the game is accounted for."""
        return not (self.answers or self.unsure or self._discarded)

    def reaches(self, surface: Surface) -> bool:
        """Whether a message can be edited or deleted."""
        return surface.message_id is not None and (not self.table.tokens_only or bool(surface.token(self.now())))

    def visited(self, place: Place, line: Surface | None) -> None:
        """Learn from a click what can be done here. `line` is its token, if it was answered."""
        if place.channel_id == self.table.channel_id and not place.private_only:
            self.pictures = place.can_upload
            if line and self.table.tokens_only and place.shows_board:
                self._spare = line

    def fall_silent(self, failed: CallFailed) -> None:
        log.warning("Game %d: its channel refused a message (%s); play goes on in private", self.table.id, failed)
        self._silent_until = time.monotonic() + SILENCE

    def speak_again(self) -> None:
        self._silent_until = math.inf if self.gone else 0

    def go_dark(self) -> None:
        self.gone, self._silent_until = True, math.inf
        self.answers, self.unsure, self._discarded = [], {}, []

    async def post(self, purpose: str, screen: Screen, channel_id: int | None = None) -> Surface:
        """Post once for `purpose`, however many tries it takes. The caller keeps the message, and then saves."""
        if self.table.tokens_only:
            return await self._follow_up(screen)
        nonce = self.unsure.setdefault(purpose, secrets.token_hex(8))
        await self.save()
        try:
            message_id = await self.props.calls.post(channel_id or self.table.channel_id, screen, nonce)
        except CallFailed as failed:
            if failed.kind is not Failure.PASSING:
                self.unsure.pop(purpose, None)
            raise
        self.unsure.pop(purpose, None)
        return Surface(message_id)

    async def _follow_up(self, screen: Screen) -> Surface:
        spare = self._spare
        try:
            if (token := spare.token(self.now())) is None:
                raise CallFailed(Failure.EXPIRED, "the token is too old")
            return Surface(await self.props.calls.follow_up(token, screen, private=False), token, spare.expires_at)
        except CallFailed as failed:
            if failed.kind is Failure.EXPIRED:
                spare.interaction = None
            raise

    async def edit(self, surface: Surface, screen: Screen) -> None:
        calls, message_id = self.props.calls, surface.message_id or 0
        token = surface.token(self.now())
        if token is None and self.table.tokens_only:
            raise CallFailed(Failure.EXPIRED, "the token is too old")
        with calls.edits.making(message_id):
            if token:
                await calls.edit_by_token(token, surface, screen)
            else:
                await calls.edit(self.table.channel_id, message_id, screen)

    def discard(self, surface: Surface) -> None:
        if self.reaches(surface) and not self.gone:
            self._discarded.append(surface)

    async def clear_away(self) -> None:
        """Delete old boards and pings. In an archived thread that must wait until a new message wakes it."""
        for surface in list(self._discarded):
            # The board and the ping clear up side by side.
            if surface in self._discarded and surface not in self._deleting and not self.silenced:
                self._deleting.append(surface)
                try:
                    if await self._delete(surface) and surface in self._discarded:
                        self._discarded.remove(surface)
                finally:
                    self._deleting.remove(surface)

    async def _delete(self, surface: Surface) -> bool:
        """Returns whether there is no more to be done about the message."""
        try:
            if self.reaches(surface):
                await self.props.calls.delete(self.table.channel_id, surface)
        except CallFailed as failed:
            if failed.kind is Failure.PASSING:
                raise
            if failed.kind is Failure.EXPIRED and surface.interaction:
                surface.interaction = None
                return await self._delete(surface)
            return failed.kind is not Failure.FROZEN
        return True

    async def save(self) -> None:
        async with self._saving:
            while (state := (self.board.message_id, self.ping.message_id, self.pinged, self._notes())) != self._saved:
                await self.props.services.boards.set_messages(self.table.id, *state, unfinished=not self.tidy)
                self._saved = state

    def _notes(self) -> str | None:
        notes: dict[str, Any] = {
            "answers": [
                (line.interaction.token, line.expires_at, after) for line, after in self.answers if line.interaction
            ],
            "unsure": self.unsure,
            "discarded": [surface.message_id for surface in self._discarded],
            "reported": self.reported,
            "no_pictures": not self.pictures,
        }
        notes = {name: note for name, note in notes.items() if note}
        return json.dumps(notes) if notes else None
