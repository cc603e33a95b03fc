"""A table at one moment: who sits there, and how the game stands."""

from dataclasses import dataclass, field, replace
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import Any, Final, NamedTuple

from bot.cpu.levels import Level
from bot.errors import Refused
from bot.game.match import Match
from bot.game.round import Round
from bot.tables.modes import MODES, REHEARSAL, Kind, Mode
from bot.tables.options import Options
from bot.tables.preferences import USUAL, Preferences
from bot.tables.running_score import RunningScore
from bot.tables.scoresheet import Finish, ScoreSheet, standings
from bot.tables.script import Script

#: The `guild_id` that stands for the bot's direct messages.
DIRECT_MESSAGES: Final = 0
#: Seconds until an idle lobby closes, the next round is dealt, and an idle game against CPUs is forfeited.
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
    #: This is a reply-only chat: the bot can answer interactions, but cannot post, ping or edit by itself.
    tokens_only: bool = False
    #: The channel that holds this one, if it is a thread.
    parent_id: int | None = None
    roles: frozenset[int] = frozenset()
    #: The Discord locale for games that this person opens here: the server's, or else their own.
    language: str | None = None
    #: They are a `moderator` only by this channel's own permissions, and not throughout the server.
    channel_only: bool = False

    @property
    def in_server(self) -> bool:
        return self.guild_id > DIRECT_MESSAGES

    def moderates(self, *channel_ids: int | None) -> bool:
        """Whether they are a moderator in any of these channels."""
        here = {self.channel_id, self.parent_id} - {None}
        return self.moderator and not (self.channel_only and here.isdisjoint(channel_ids))


class Ending(StrEnum):
    PLAYED = "played"
    #: Every person resigned, left or stopped answering.
    FORFEITED = "forfeited"
    #: The other people left, and the one who stayed took the win.
    CLAIMED = "claimed"
    #: Stopped by a moderator, by agreement, or because the game's channel is gone.
    STOPPED = "stopped"
    NEVER_DEALT = "never_dealt"
    DECLINED = "declined"


class Position(NamedTuple):
    """A point in a match: the round's number, and how many moves have been made in that round."""

    round: int
    moves: int


class RatingChange(NamedTuple):
    rating: int
    change: int
    provisional: bool


class Win(NamedTuple):
    """A win's ordinal: it is the person's `number`th in this server, and their `at_level`th against this CPU level."""

    number: int
    at_level: int | None


class Report(NamedTuple):
    """How a person played the last round, as the coach sums it up."""

    #: Whether they had a forced win at the deal. None where that cannot be known.
    winnable: bool | None
    #: A letter for each real choice: `r` right, `w` wrong, or `-` when no move could win.
    marks: str
    #: The number of the move that decided the round, from 1, and whether it was this person's own mistake.
    turning_point: int | None
    own_slip: bool
    #: A puzzle made from one of their slips, as `bot.coaching.puzzles.puzzle` writes it.
    puzzle: str | None = None


class Fixture(NamedTuple):
    """A game's place in a tournament."""

    tournament_id: int
    stage: int
    table_number: int


class Guest(NamedTuple):
    """A person or role invited to a lobby, or a person barred from it."""

    user_id: int
    name: str | None = None
    role: bool = False
    barred: bool = False
    usual_seat: int | None = None
    series_wins: int | None = None


@dataclass(frozen=True, slots=True)
class Seat:
    user_id: int | None = None
    name: str | None = None
    #: Set for a CPU's own seat.
    level: Level | None = None
    #: The person has left or timed out, and a CPU plays for them.
    away: bool = False
    #: The person left. They may take the seat back, but the game stays a loss.
    quit: bool = False
    timeouts: int = 0
    wants_end: bool = False
    rating: RatingChange | None = None
    #: Why a gain in rating was withheld: `hint`, `ceiling` or `repeat`.
    rating_note: str | None = None
    preferences: Preferences = USUAL
    #: The person has seen the score sheet, and asked for the next round.
    ready: bool = False
    #: What the last finished round added to the seat's total.
    last_score: int | None = None
    #: In a rematch: where this player sat before, and how many games of the series they had won.
    usual_seat: int | None = None
    series_wins: int | None = None
    win: Win | None = None
    report: Report | None = None
    #: When they sat down, the person had never played a game to its end.
    newcomer: bool = False
    #: Rounds that a CPU won in this seat while the person was away.
    rounds_won_away: int = 0

    @property
    def present(self) -> bool:
        return self.user_id is not None and not self.away

    @property
    def forfeits(self) -> bool:
        return self.away or self.quit


@dataclass(frozen=True)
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
    #: For a daily deal: its day, and whether this is a repeat attempt.
    day: date | None = None
    practice: bool = False
    slot: str | None = None
    due_at: float | None = None
    clock_from: float = 0
    board_id: int | None = None
    ping_id: int | None = None
    pinged: Position | None = None
    #: Other notes on the game's messages, as JSON from `cogs.delivery`. Like the three above, it is not versioned.
    delivery: str | None = None
    #: The game was opened in a reply-only chat, where the bot can only answer interactions.
    tokens_only: bool = False
    #: For each seat, the index of the last move that its owner tapped this round, or -1.
    taps: tuple[int, ...] = ()
    #: The indexes of this round's moves that were made for a person: on a timeout, by a stand-in or by Finish.
    unchosen: tuple[int, ...] = ()
    #: No choice that is left can change the result.
    decided: bool = False
    #: The person asked for the rest to be played for them. That ends the game, so it is never stored.
    finishing: bool = field(default=False, repr=False)
    guests: tuple[Guest, ...] = ()
    invite_only: bool = False
    #: For a rematch: the id of the first game of its series.
    series: int | None = None
    #: The seat that moves, or moved, first in the first round.
    opener: int | None = None
    #: Whether the game is to move into its own thread at the deal; and, once it has, the channel that it came from.
    threaded: bool = False
    parent_id: int | None = None
    fixture: Fixture | None = None
    #: In a duplicate tournament, how the deal's suits were exchanged for this player: see `bot.game.relabelling`.
    suits: str | None = None
    #: The Discord locale of the game's public messages.
    language: str | None = None
    #: The game was dealt while the emojis were being uploaded, and is shown without them to the end.
    without_emojis: bool = False
    #: For a practice or a puzzle: how many of the round's moves had been made when it began.
    first_move: int = 0
    #: For a puzzle or a lesson: every move that is not the person's choice.
    script: Script | None = None
    #: For a lobby: the game that was last dealt in its channel, whose rules and people the host can bring back.
    previous: int | None = None
    #: The lobby has partners only because that is usual here, so it plays without if the seats do not suit them.
    teams_optional: bool = False
    #: Its players were told that it counts for nobody, so until one of them moves, its deadline only closes it.
    reopened: bool = False
    #: For a finished game between people: their score so far, once it covers more than this game.
    running_score: RunningScore | None = field(default=None, compare=False)
    #: The fields of the person's `Progress`, on the table that has just counted their answer. It saves reading them.
    progress: tuple[Any, ...] | None = field(default=None, compare=False)

    @property
    def mode(self) -> Mode:
        return REHEARSAL if self.practice else MODES[self.kind]

    @property
    def clocked(self) -> bool:
        """Whether turns are timed. With only CPUs to play against nobody is kept waiting, except in a tournament."""
        return self.mode.clocked and (self.fixture is not None or not self.against_cpus)

    @property
    def single_round(self) -> bool:
        return self.mode.one_round or self.options.match.single_round

    @property
    def top_level(self) -> Level | None:
        """The strongest CPU, in a game with no other people."""
        levels = [seat.level for seat in self.seats if seat.level]
        return max(levels, key=lambda level: level.rung) if levels and self.against_cpus else None

    def last_tap(self, index: int) -> int:
        """The index in the round's history of the last move that this seat's owner tapped, or -1."""
        if self.taps:
            return self.taps[index]
        # A round begun before taps were stored.
        return max((at for at, turn in enumerate(self.dealt[1].history) if turn.seat == index), default=-1)

    def has_played(self, index: int) -> bool:
        """Whether a seat's owner has tapped a move. Someone who is still present after the first round has."""
        return self.last_tap(index) >= 0 or (self.round_number > 1 and not self.seats[index].away)

    def guest(self, user_id: int) -> Guest | None:
        return next((guest for guest in self.guests if guest.user_id == user_id), None)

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
    def has_newcomer(self) -> bool:
        return any(seat.newcomer for seat in self.seats)

    @property
    def rated(self) -> bool:
        return self.mode.counts == "results" and self.options.rated

    @property
    def allowance(self) -> int:
        """The seconds that the table waits, in its present state, before acting by itself."""
        if self.in_lobby:
            # Someone challenged to a slow game may not be there now.
            return max(LOBBY_WAIT, self.options.clock if self.mode.seating == "invitation" else 0)
        if self.reopened or not self.clocked:
            return SOLO_WAIT
        return ROUND_BREAK if self.between_rounds else self.options.clock

    @property
    def dealt(self) -> tuple[Match, Round]:
        if self.match is None or self.round is None:
            raise Refused("game_over" if self.ending else "not_dealt")
        return self.match, self.round

    @cached_property
    def sheet(self) -> ScoreSheet:
        """The standings now. Once the game is over they are its result."""
        over, seats = self.ending is not None, list(enumerate(self.seats))
        finish = Finish(
            over,
            cut_short=self.ending in (Ending.FORFEITED, Ending.CLAIMED),
            void=self.ending is Ending.STOPPED,
            forfeits=[index for index, seat in seats if seat.quit or (over and seat.away)],
            won_away=tuple(seat.rounds_won_away for seat in self.seats),
        )
        if self.ending is Ending.CLAIMED:
            finish = finish._replace(claimant=next(i for i, seat in seats if not (seat.level or seat.forfeits)))
        return standings(*self.dealt, finish)

    def places(self) -> tuple[int, ...]:
        return self.sheet.places

    def is_in(self, channel_id: int) -> bool:
        return channel_id in (self.channel_id, self.parent_id)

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
        return self.changed(seats=tuple(seats))

    def changed(self, **changes: Any) -> "Table":
        """As `dataclasses.replace`, which is ten times slower, for the several copies that each move makes."""
        if unknown := changes.keys() - self.__dataclass_fields__.keys():
            raise TypeError(f"a Table has no field {min(unknown)!r}")
        copy = object.__new__(Table)
        vars(copy).update(vars(self), **changes)
        vars(copy).pop("sheet", None)
        return copy
