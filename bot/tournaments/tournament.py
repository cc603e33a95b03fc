"""A tournament at one moment: who is in it, who sat where, and what they scored."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Final, NamedTuple

from bot.cpu.levels import Level
from bot.errors import Refused
from bot.identity import Identity
from bot.tables import options
from bot.tables.options import Options
from bot.tables.table import Caller, Place
from db.tournaments import trace_of

MOST_ENTRANTS: Final = 64
MOST_ROUNDS: Final = 10
#: Seconds for which a tournament with no start time waits to be started.
ENTRY_WAIT: Final = 24 * 3600
#: Entrants are reminded this many seconds before a set start.
REMINDER: Final = 600
LONGEST_NAME: Final = 32
#: The choices of how long a duplicate tournament runs, in seconds, the default first.
WINDOWS: Final = (86_400, 3600, 14_400, 259_200, 604_800)


class State(StrEnum):
    OPEN = "open"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    #: The deadline to start passed, with too few entrants or with nobody having started the tournament.
    LAPSED = "lapsed"


class Entrant(NamedTuple):
    number: int
    #: None once the person has erased their data.
    user_id: int | None
    #: False for someone who dropped out or was removed.
    active: bool = True
    removed: bool = False
    #: In a duplicate: this entrant's suit order for each deal, separated by spaces. See `bot.game.relabelling`.
    suits: str | None = None
    place: int | None = None
    #: A moderator has barred them. They are out once they are in no game, and back in if that is undone.
    barred: bool = False
    #: They have asked, during this leg, for the tournament to be cancelled.
    wants_end: bool = False
    #: Until the tournament ends, what is left of the id of someone who has erased their data.
    trace: int | None = None


class Bout(NamedTuple):
    """One entrant's part in one leg, which screens call a round or a deal. `entry` is the entrant's number."""

    leg: int
    entry: int
    table_number: int
    seat: int
    done: bool = False
    #: In the tables format, the share of rivals beaten. In a duplicate, how well the deal went; more is better.
    score: float | None = None
    #: The message that called the players to this bout. A table's thread starts from it.
    summons_id: int | None = None


class Terms(NamedTuple):
    """What the organiser chose. A series gives the same terms to each of its tournaments."""

    format: str
    options: Options
    #: The level of every CPU in the tournament.
    level: Level
    legs: int
    #: How long a duplicate runs, in seconds.
    window: int = WINDOWS[0]
    name: str | None = None

    @classmethod
    def read(cls, row: Any) -> "Terms":
        return cls(row.format, options.loads(row.options), Level(row.level), row.rounds, row.window, row.name)

    def named(self, name: str | None) -> "Terms":
        """A blank name is none."""
        return self._replace(name=" ".join((name or "").split())[:LONGEST_NAME] or None)

    def columns(self) -> dict[str, Any]:
        stored = (self.format, self.options.dumps(), self.level.value, self.legs, self.window, self.name)
        return dict(zip(("format", "options", "level", "rounds", "window", "name"), stored, strict=True))


@dataclass(frozen=True, slots=True)
class Posted:
    """What has reached Discord."""

    notice_id: int | None = None
    #: The notice has yet to show the present version.
    stale: bool = field(default=True, compare=False)
    #: The entrants have been told that it is about to start, and its winners have been named.
    reminded: bool = False
    announced: bool = False


@dataclass(frozen=True, slots=True)
class Tournament:
    place: Place
    organiser_id: int | None
    terms: Terms
    #: The tournament starts by itself at `due_at`.
    scheduled: bool = False
    #: For a start that was typed as a time of day: its minute, and its weekday if one was given.
    typed: tuple[int, int | None] | None = None
    #: Its winners get the champion's role, since a moderator called it or its series.
    crowns: bool = False
    id: int = 0
    version: int = 0
    state: State = State.OPEN
    #: In the tables format, the leg in play. In a duplicate, how many deals have closed for everyone.
    leg: int = 0
    #: The number of seats at each table.
    table_size: int = 0
    due_at: float | None = None
    #: When the countdown was last set. `due_at` already allows for outages before this time.
    clock_from: float = 0
    posted: Posted = Posted()
    #: A duplicate's deals, as JSON records. They hold every hand, so no screen may show them.
    deals: tuple[str, ...] = ()
    entries: tuple[Entrant, ...] = ()
    bouts: tuple[Bout, ...] = ()
    #: Each entrant's last-seen name, as (entrant number, name).
    names: tuple[tuple[int, str | None], ...] = ()
    #: Everyone who is hidden in the server, so that it covers someone who has only just entered.
    hidden: frozenset[int] = field(default=frozenset(), compare=False)
    created_at: float = 0
    #: The series that it belongs to, and how that repeats. `repeat` is None once the series has stopped.
    schedule_id: int | None = None
    repeat: str | None = None

    @property
    def over(self) -> bool:
        return self.state not in (State.OPEN, State.RUNNING)

    @property
    def active(self) -> list[Entrant]:
        return [entry for entry in self.entries if entry.active]

    @property
    def people(self) -> tuple[int, ...]:
        """The user ids of the entrants who are still in."""
        return tuple(entry.user_id for entry in self.active if entry.user_id)

    @property
    def winners(self) -> tuple[int, ...]:
        """The winners to honour with a ping and the champion's role, which leaves out anyone hidden or erased."""
        first = (self.identity(entry).public_id for entry in self.entries if entry.place == 1)
        return tuple(user_id for user_id in first if user_id)

    @property
    def all_want_end(self) -> bool:
        return bool(self.active) and all(entry.wants_end for entry in self.active)

    @property
    def will_start(self) -> bool:
        """Whether the tournament is set to start by itself, and has enough entrants."""
        return self.state is State.OPEN and self.scheduled and len(self.active) >= 2

    @property
    def remind_at(self) -> float | None:
        """When to remind the entrants, if that is still to do. One called at short notice needs no reminder."""
        if self.state is not State.OPEN or not self.scheduled or self.posted.reminded or self.due_at is None:
            return None
        return self.due_at - REMINDER if self.due_at - self.created_at >= 2 * REMINDER else None

    def entry_of(self, user_id: int) -> Entrant | None:
        return next((entry for entry in self.entries if entry.user_id == user_id), None)

    def next_bout(self, user_id: int) -> Bout | None:
        """The first bout that an entrant who is still in has yet to finish."""
        own = [entry.number for entry in self.active if entry.user_id == user_id]
        return next((bout for bout in self.bouts if bout.entry in own and not bout.done), None)

    def identity(self, entry: Entrant) -> Identity:
        return Identity(entry.user_id, self.name_of(entry.number), entry.user_id in self.hidden)

    def name_of(self, number: int) -> str | None:
        return dict(self.names).get(number)

    def with_entry(self, number: int, **changes: Any) -> "Tournament":
        entries = tuple(entry._replace(**changes) if entry.number == number else entry for entry in self.entries)
        return replace(self, entries=entries)

    def with_posted(self, **changes: Any) -> "Tournament":
        return replace(self, posted=replace(self.posted, **changes))

    def at_table(self, leg: int, table_number: int, **changes: Any) -> "Tournament":
        here = (leg, table_number)
        bouts = (bout._replace(**changes) if (bout.leg, bout.table_number) == here else bout for bout in self.bouts)
        return replace(self, bouts=tuple(bouts))

    def require_live(self) -> None:
        if self.over:
            raise Refused("tournament_over")

    def require_open(self) -> None:
        self.require_live()
        if self.state is not State.OPEN:
            raise Refused("tournament_begun")

    def binds(self, user_id: int) -> bool:
        """Whether a person is only a player here, whatever their permissions: it has started, and they had entered."""
        own = (entry.user_id == user_id or entry.trace == trace_of(user_id) for entry in self.entries)
        return self.state is not State.OPEN and any(own)

    def require_outsider(self, caller: Caller) -> None:
        if self.binds(caller.id):
            raise Refused("own_tournament")

    def require_organiser(self, caller: Caller) -> None:
        """A moderator can act as the organiser too."""
        if caller.id != self.organiser_id and not caller.moderates(self.place.channel_id):
            raise Refused("not_organiser")
        self.require_outsider(caller)

    def may_vote(self, user_id: int) -> bool:
        return self.state is State.RUNNING and user_id in self.people
