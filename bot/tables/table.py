"""A table at one moment: who sits there, and how the game stands."""

from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from typing import Any, Final, NamedTuple

from bot.cpu.levels import Level
from bot.game.match import Match
from bot.game.round import Round
from bot.tables.errors import Refused
from bot.tables.options import Options

DIRECT_MESSAGES: Final = 0
LOBBY_WAIT: Final = 15 * 60
ROUND_BREAK: Final = 30
SOLO_WAIT: Final = 7 * 24 * 3600


class Caller(NamedTuple):
    """Who is asking, and from where."""

    id: int
    name: str
    guild_id: int
    channel_id: int
    moderator: bool = False
    manager: bool = False


class Kind(StrEnum):
    SOLO = "solo"
    TABLE = "table"
    DAILY = "daily"


class Ending(StrEnum):
    PLAYED = "played"
    #: Every person resigned, left or stopped answering.
    FORFEITED = "forfeited"
    #: By a moderator, by agreement, or because its channel is gone.
    STOPPED = "stopped"
    NEVER_DEALT = "never_dealt"
    UNREADABLE = "unreadable"


class Position(NamedTuple):
    """The moment that a hand was drawn for."""

    round: int
    moves: int


class RatingChange(NamedTuple):
    rating: int
    change: int
    provisional: bool


@dataclass(frozen=True, slots=True)
class Seat:
    user_id: int | None = None
    name: str | None = None
    #: Set for a CPU's own seat.
    level: Level | None = None
    #: A CPU is minding this person's seat.
    away: bool = False
    #: The person left. They may take the seat back, but the game stays a loss.
    quit: bool = False
    timeouts: int = 0
    wants_end: bool = False
    rating: RatingChange | None = None

    @property
    def present(self) -> bool:
        return self.user_id is not None and not self.away

    @property
    def forfeits(self) -> bool:
        return self.away or self.quit


@dataclass(frozen=True, slots=True)
class Table:
    kind: Kind
    guild_id: int
    channel_id: int
    options: Options
    seats: tuple[Seat, ...]
    id: int = 0
    version: int = 0
    host_id: int | None = None
    #: Both None in the lobby.
    match: Match | None = None
    round: Round | None = None
    round_number: int = 0
    ending: Ending | None = None
    hinted: bool = False
    #: For a daily deal: its day, and whether the person's first attempt was an earlier one.
    day: date | None = None
    practice: bool = False
    slot: str | None = None
    due_at: float | None = None
    clock_from: float = 0
    board_id: int | None = None
    ping_id: int | None = None
    pinged: Position | None = None

    @property
    def in_lobby(self) -> bool:
        return self.ending is None and self.round is None

    @property
    def between_rounds(self) -> bool:
        return self.ending is None and self.round is not None and self.round.turn is None

    @property
    def turn(self) -> int | None:
        """The seat to move, while a round is in play."""
        return self.round.turn if self.round and self.ending is None else None

    @property
    def position(self) -> Position:
        return Position(self.round_number, len(self.round.history) if self.round else 0)

    @property
    def against_cpus(self) -> bool:
        return sum(seat.level is None for seat in self.seats) == 1

    @property
    def rated(self) -> bool:
        return self.kind is not Kind.DAILY and self.options.preset is not None and not self.hinted

    @property
    def allowance(self) -> int:
        """The seconds that the table waits, in its present state, before acting by itself."""
        if self.in_lobby:
            return LOBBY_WAIT
        if self.between_rounds:
            return ROUND_BREAK
        return self.options.clock if self.kind is Kind.TABLE else SOLO_WAIT

    @property
    def dealt(self) -> tuple[Match, Round]:
        if self.match is None or self.round is None:
            raise Refused("game_over" if self.ending else "not_dealt")
        return self.match, self.round

    def places(self) -> tuple[int, ...]:
        match, round_ = self.dealt
        return match.places(round_, [index for index, seat in enumerate(self.seats) if seat.forfeits])

    def find(self, user_id: int) -> int | None:
        return next((index for index, seat in enumerate(self.seats) if seat.user_id == user_id), None)

    def seat_of(self, caller: Caller) -> int:
        index = self.find(caller.id)
        if index is None:
            raise Refused("not_seated")
        return index

    def require_open(self) -> None:
        if self.ending:
            raise Refused("game_over")

    def with_seat(self, index: int, **changes: Any) -> "Table":
        seats = list(self.seats)
        seats[index] = replace(seats[index], **changes)
        return replace(self, seats=tuple(seats))
