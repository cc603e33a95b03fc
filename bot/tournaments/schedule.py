"""A tournament that repeats, which screens call a series. Each occurrence is an ordinary tournament."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Final, NamedTuple

from bot.errors import Refused
from bot.tables.table import Place
from bot.tournaments import times, zones
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import Terms, Tournament

_HOUR: Final = 3600


class Repeat(NamedTuple):
    #: Seconds from one start to the next, and before a start that its notice is posted.
    period: int
    notice: int
    #: How many occurrences in a row may go unplayed before the series stops: three weeks of them.
    most_missed: int


REPEATS: Final = {"daily": Repeat(24 * _HOUR, 12 * _HOUR, 21), "weekly": Repeat(7 * 24 * _HOUR, 48 * _HOUR, 3)}
#: A daily duplicate's length in seconds, unless another is chosen.
DAILY_WINDOW: Final = 4 * _HOUR


@dataclass(frozen=True, slots=True)
class Schedule:
    place: Place
    organiser_id: int | None
    terms: Terms
    repeat: str
    #: The start, on the server's clocks. The weekday (0 is Monday) is ignored in a daily series.
    weekday: int
    minute: int
    #: The server's time zone, which is stored with the server.
    zone: str = "UTC"
    id: int = 0
    #: How many of the latest occurrences were not played.
    missed: int = 0
    #: The server keeps public games out of its channel, so no notice is posted.
    paused: bool = False
    #: The next start whose notice has not been posted, and when to post it.
    starts_at: float = 0
    due_at: float = 0

    def start_after(self, moment: float) -> float:
        return times.next_time(moment, self.zone, self.minute, self.weekday if self.repeat == "weekly" else None)

    def waiting_for_first_after(self, moment: float) -> "Schedule":
        starts_at = self.start_after(moment)
        return replace(self, starts_at=starts_at, due_at=starts_at - REPEATS[self.repeat].notice)

    def require_room(self) -> None:
        """A series has one tournament at a time, so each must be over before the next."""
        if not FORMATS[self.terms.format].seats_people and self.terms.window >= REPEATS[self.repeat].period:
            raise Refused("deadline_too_long")

    def occurrence(self, starts_at: float) -> Tournament:
        same = self.place, self.organiser_id, self.terms
        return Tournament(*same, scheduled=True, crowns=True, due_at=starts_at, schedule_id=self.id, repeat=self.repeat)


def repeating(tournament: Tournament, repeat: str, zone: str, first_start: float, minute: int) -> Schedule:
    """A series of tournaments like `tournament`, on the weekday of its first start."""
    weekday = datetime.fromtimestamp(first_start, zones.load(zone)).weekday()
    return Schedule(tournament.place, tournament.organiser_id, tournament.terms, repeat, weekday, minute, zone)
