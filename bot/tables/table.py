"""A table at one moment: who sits there, and how the game stands."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Final, NamedTuple

from bot.cpu.levels import Level
from bot.cpu.rivals import Rival, first_of
from bot.errors import Refused
from bot.game.match import Match
from bot.game.round import Round
from bot.game.rules import Rules
from bot.game.turns import Ask
from bot.tables.occasions import Occasion
from bot.tables.options import Options
from bot.tables.preferences import USUAL, Preferences
from bot.tables.scoresheet import Finish, ScoreSheet, standings
from bot.tables.stages import FEW_MOVES, Ending, Guest, Lobby, Play

#: The `guild_id` that stands for the bot's direct messages.
DIRECT_MESSAGES: Final = 0
#: Seconds until an idle lobby closes, the next round is dealt, and an idle game against CPUs is forfeited.
LOBBY_WAIT: Final = 15 * 60
ROUND_BREAK: Final = 30
SOLO_WAIT: Final = 7 * 24 * 3600
#: Seconds until anyone seated may deal in the host's place, and until a forced pass is made for a person.
HOST_WAIT: Final = 120
MOMENT: Final = 3


class Place(NamedTuple):
    """Where a table is."""

    guild_id: int
    channel_id: int
    #: The Discord locale of its public messages.
    language: str | None = None
    #: It was opened in a reply-only chat, where the bot can only answer interactions.
    tokens_only: bool = False
    #: Whether it is to move into its own thread at the deal; and, once it has, the channel that it came from.
    threaded: bool = False
    parent_id: int | None = None

    @classmethod
    def read(cls, row: Any) -> "Place":
        return cls(row.guild_id, row.channel_id, row.spoken, row.tokens_only, row.threaded, row.parent_id)

    def columns(self) -> dict[str, Any]:
        """Those that can change. The stored language does not, since the server's choice overrides it when read."""
        return {"channel_id": self.channel_id, "threaded": self.threaded, "parent_id": self.parent_id}

    def includes(self, channel_id: int) -> bool:
        return channel_id in (self.channel_id, self.parent_id)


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
    def place(self) -> Place:
        """The place of a table that they open here."""
        return Place(self.guild_id, self.channel_id, self.language, self.tokens_only)

    @property
    def in_server(self) -> bool:
        return self.guild_id > DIRECT_MESSAGES

    def moderates(self, *channel_ids: int | None) -> bool:
        """Whether they are a moderator in any of these channels."""
        here = {self.channel_id, self.parent_id} - {None}
        return self.moderator and not (self.channel_only and here.isdisjoint(channel_ids))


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
    #: How many of their moves, from the first, kept a forced win.
    moves_keeping_win: int | None = None


class Arrival(NamedTuple):
    """How the match stood when a latecomer took a CPU's seat."""

    #: The name of that CPU.
    cpu: str
    rounds_played: int
    totals: Sequence[int]
    rounds_won: Sequence[int]


@dataclass(frozen=True, slots=True)
class Seat:
    user_id: int | None = None
    name: str | None = None
    #: Set for a CPU's own seat.
    level: Level | None = None
    #: The CPU's character, if one was chosen. Read `Table.rivals`, which casts the others.
    rival: Rival | None = None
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
    #: In a rematch: where this player sat before.
    usual_seat: int | None = None
    win: Win | None = None
    report: Report | None = None
    #: When they sat down, the person had never played a game to its end.
    newcomer: bool = False
    #: Rounds that a CPU won in this seat while the person was away.
    rounds_won_away: int = 0
    arrival: Arrival | None = None

    @property
    def rounds_missed(self) -> int:
        return self.arrival.rounds_played if self.arrival else 0

    @property
    def present(self) -> bool:
        return self.user_id is not None and not self.away

    @property
    def forfeits(self) -> bool:
        return self.away or self.quit


@dataclass(frozen=True)
class Table:
    occasion: Occasion
    place: Place
    stage: Lobby | Play
    options: Options
    seats: tuple[Seat, ...]
    id: int = 0
    version: int = 0
    #: A name that only one open game may hold: see `bot.tables.new_games`.
    slot: str | None = None
    #: For a rematch, the first game that these rematches follow from.
    first_game: int | None = None
    host_id: int | None = None
    invite_only: bool = False
    due_at: float | None = None
    #: When the countdown was last set. `due_at` already allows for outages before this time.
    clock_from: float = 0

    @property
    def ending(self) -> Ending | None:
        return self.stage.ending

    @property
    def lobby(self) -> Lobby:
        if not isinstance(self.stage, Lobby):
            raise Refused("game_over" if self.ending else "already_dealt")
        return self.stage

    @property
    def play(self) -> Play:
        if not isinstance(self.stage, Play):
            raise Refused("game_over" if self.ending else "not_dealt")
        return self.stage

    @property
    def round(self) -> Round | None:
        return self.stage.round if isinstance(self.stage, Play) else None

    @property
    def guests(self) -> tuple[Guest, ...]:
        return self.stage.guests

    @property
    def latecomers(self) -> list[Guest]:
        """Those who wait for a seat, in the order in which they asked."""
        return sorted((guest for guest in self.guests if guest.queued_at), key=lambda guest: guest.queued_at or 0)

    @property
    def awaits_host(self) -> bool:
        """Whether people are sitting in a lobby that only its host may deal."""
        return self.in_lobby and not (self.against_cpus or self.lobby.anyone_deals)

    @property
    def passes_can_be_automatic(self) -> bool:
        """False where passing can be a bluff: a prompt pass would show other people that the player had no move."""
        return self.against_cpus or not self.options.rules.hides_passes

    @cached_property
    def passes_by_itself(self) -> bool:
        """Whether the person to move can only pass, and the table does that for them after a moment."""
        if self.turn is None or self.play.reopened or not (self.clocked and self.passes_can_be_automatic):
            return False
        return self.play.round.view().asked is Ask.PASS

    @property
    def turn_ends_at(self) -> float:
        """The end of the turn clock. It does not change when a pass is about to be made, so it gives none away."""
        return self.clock_from + self.options.clock if self.passes_by_itself else self.due_at or 0

    @property
    def clocked(self) -> bool:
        """Whether turns are timed. With only CPUs to play against nobody is kept waiting, except in a tournament."""
        return self.occasion.seating == "draw" or not (self.occasion.personal or self.against_cpus)

    @property
    def single_round(self) -> bool:
        return self.occasion.one_round or self.options.match.single_round

    @cached_property
    def rivals(self) -> tuple[Rival | None, ...]:
        """The character in each CPU's seat. No two are the same."""
        cast = [seat.rival for seat in self.seats]
        for index, seat in enumerate(self.seats):
            if seat.level and not seat.rival:
                cast[index] = first_of(seat.level, cast)
        return tuple(cast)

    @property
    def top_rival(self) -> Rival | None:
        """The strongest CPU, in a game with no other people."""
        return max(filter(None, self.rivals), key=lambda one: one.rung, default=None) if self.against_cpus else None

    @property
    def top_level(self) -> Level | None:
        return rival.level if (rival := self.top_rival) else None

    @property
    def ladder_rival(self) -> Rival | None:
        """The CPU, if this is Fan-Tan against one alone."""
        return self.top_rival if len(self.seats) == 2 and self.options.rules.game == Rules().game else None

    @property
    def people_who_won(self) -> list[int]:
        """The seats of the people whose result is a win, unless the game has been voided."""
        people = [index for index, seat in enumerate(self.seats) if seat.level is None and not self.play.voided]
        return [index for index in people if index in self.sheet_of(index).winners]

    def has_played(self, index: int) -> bool:
        """Whether a person has made enough moves to gain anything: a few, or if they had fewer, half of them."""
        own, missed = self.play.own_moves[index], self.seats[index].rounds_missed
        # It is not stored for whom the moves of earlier rounds were made, so they all count.
        earlier = sum(one.hint is None and one.round_number > missed for one in self.play.helped)
        return own >= FEW_MOVES or (self.ending is Ending.PLAYED and own >= earlier + self.moves_made_for(index))

    def took_hint(self, index: int) -> bool:
        """Hints stop when a second person sits down, so a latecomer took none."""
        return self.play.hinted and not self.seats[index].arrival

    def moves_made_for(self, index: int) -> int:
        """How many of this round's moves a CPU made in a person's place."""
        return sum(self.play.round.history[at].seat == index for at in self.play.unchosen)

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
        stage = self.stage
        return Position(stage.round_number, len(stage.round.history)) if isinstance(stage, Play) else Position(0, 0)

    @property
    def against_cpus(self) -> bool:
        return sum(seat.level is None for seat in self.seats) == 1

    @property
    def has_newcomer(self) -> bool:
        return any(seat.newcomer for seat in self.seats)

    @property
    def rated(self) -> bool:
        return self.occasion.counts == "results" and self.options.rated

    @property
    def allowance(self) -> int:
        """The seconds that the table waits, in its present state, before acting by itself."""
        if self.awaits_host:
            return HOST_WAIT
        if self.in_lobby:
            # Someone challenged to a slow game may not be there now.
            return max(LOBBY_WAIT, self.options.clock if self.occasion.seating == "invitation" else 0)
        if self.play.reopened or not self.clocked:
            return SOLO_WAIT
        return ROUND_BREAK if self.between_rounds else MOMENT if self.passes_by_itself else self.options.clock

    @cached_property
    def sheet(self) -> ScoreSheet:
        """The standings now. Once the game is over they are its result."""
        return self._standings(self.play.match)

    def sheet_of(self, index: int) -> ScoreSheet:
        """The standings that give a person's own result. A latecomer's leave out the rounds before they sat down."""
        if (arrival := self.seats[index].arrival) is None:
            return self.sheet
        return self._standings(self.play.match.without(arrival.totals, arrival.rounds_won))

    def _standings(self, match: Match) -> ScoreSheet:
        over, seats = self.ending is not None, list(enumerate(self.seats))
        finish = Finish(
            over,
            void=self.ending is Ending.STOPPED,
            forfeits=[index for index, seat in seats if seat.quit or (over and seat.away)],
            won_away=tuple(seat.rounds_won_away for seat in self.seats),
        )
        if self.ending is Ending.CLAIMED:
            finish = finish._replace(claimant=next(i for i, seat in seats if not (seat.level or seat.forfeits)))
        return standings(match, self.play.round, finish)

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

    def with_stage(self, **changes: Any) -> "Table":
        return replace(self, stage=replace(self.stage, **changes))

    def with_place(self, **changes: Any) -> "Table":
        return replace(self, place=self.place._replace(**changes))
