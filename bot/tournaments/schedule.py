"""A tournament that repeats, which screens call a series. Each occurrence is an ordinary tournament."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Final, NamedTuple

from bot.cpu.levels import Level
from bot.errors import Refused
from bot.tables.options import Options
from bot.tournaments import times, zones
from bot.tournaments.formats import FORMATS
from bot.tournaments.tournament import Tournament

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
    guild_id: int
    channel_id: int
    organiser_id: int | None
    name: str | None
    format: str
    options: Options
    level: Level
    rounds: int
    window: int
    language: str | None
    repeat: str
    #: The start, on the server's clocks. The weekday (0 is Monday) is ignored in a daily series.
    weekday: int
    minute: int
    #: The server's time zone, which is stored with the server.
    zone: str = "UTC"
    id: int = 0
    #: How many of the latest occurrences were not played.
    missed: int = 0
    #: The next start whose notice has not been posted, and when to post it.
    starts_at: float = 0
    due_at: float = 0

    def start_after(self, moment: float) -> float:
        return times.next_time(moment, self.zone, self.minute, self.weekday if self.repeat == "weekly" else None)

    def waiting_for_first_after(self, moment: float) -> "Schedule":
        starts_at = self.start_after(moment)
        return replace(self, starts_at=starts_at, due_at=starts_at - REPEATS[self.repeat].notice)

    def require_room(self) -> None:
        """A channel holds one tournament at a time, so each must be over before the next."""
        if not FORMATS[self.format].seats_people and self.window >= REPEATS[self.repeat].period:
            raise Refused("deadline_too_long")

    def occurrence(self, starts_at: float) -> Tournament:
        return Tournament(
            self.guild_id,
            self.channel_id,
            self.organiser_id,
            self.format,
            self.options,
            self.level,
            self.rounds,
            self.window,
            scheduled=True,
            due_at=starts_at,
            language=self.language,
            name=self.name,
            schedule_id=self.id,
            repeat=self.repeat,
        )


def repeating(event: Tournament, repeat: str, zone: str, first_start: float, minute: int) -> Schedule:
    """A series of tournaments like `event`, on the weekday of its first start."""
    shared = ("guild_id", "channel_id", "organiser_id", "name", "format", "options", "level", "rounds", "window")
    weekday = datetime.fromtimestamp(first_start, zones.load(zone)).weekday()
    same = {name: getattr(event, name) for name in (*shared, "language")}
    return Schedule(**same, repeat=repeat, weekday=weekday, minute=minute, zone=zone)
