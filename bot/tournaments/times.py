"""Times of day as people type them, and when such a time next comes in a time zone."""

import re
import unicodedata
from datetime import UTC, datetime, time, timedelta
from functools import cache
from itertools import count
from typing import Final
from zoneinfo import ZoneInfo, available_timezones

from bot.errors import Refused

WEEKDAYS: Final = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_TIME: Final = re.compile(
    r"(?:klo?\.?)?(?P<hour>[0-9]{1,2})(?P<mark>[:.h時点點]?)(?P<minute>[0-9]{2})?(?P<suffix>hs?|uhr|min|分|[ap]\.?m\.?)?"
)
#: Other ways of writing a time, or a part of one, and the forms of `_TIME` that they stand for.
_SPELLINGS: Final = {
    "^noon$": "12:00",
    "^midnight$": "00:00",
    "半$": "30",
    "^(?:午前|上午|早上)(.+?)分?$": r"\1am",
    "^(?:午後|下午|晚上)(.+?)分?$": r"\1pm",
}
#: These mislead: Etc/GMT+2 is two hours behind UTC, and EST has no summer time.
_NOT_OFFERED: Final = re.compile(r"Etc/GMT.+|[EMH]ST|localtime|Factory")
#: Large cities whose zone is named for another.
_CITIES: Final = {"delhi": "kolkata", "new_delhi": "kolkata", "mumbai": "kolkata", "beijing": "shanghai"}


def read_time(text: str) -> int:
    """The minutes since midnight of a time such as 20:00, 8pm, 20.00 or 20h. Raises Refused unless it is certain."""
    typed = "".join(unicodedata.normalize("NFKC", text).lower().split())
    for spelling, plain in _SPELLINGS.items():
        typed = re.sub(spelling, plain, typed)
    if (found := _TIME.fullmatch(typed)) is None:
        raise Refused("bad_time")
    hour, minute, half = int(found["hour"]), int(found["minute"] or 0), (found["suffix"] or "")[:1]
    if hour > 23 or minute > 59:
        raise Refused("bad_time")
    if half in ("a", "p"):
        if not 1 <= hour <= 12:
            raise Refused("bad_time")
        hour = hour % 12 + 12 * (half == "p")
    elif 1 <= hour <= 12 and not _is_24_hour(found):
        early, late = (f"{hour % 12 + shift:02}:{minute:02}" for shift in (0, 12))
        raise Refused("unclear_time", early=early, late=late)
    return 60 * hour + minute


def _is_24_hour(found: re.Match[str]) -> bool:
    """Whether it is written as only a 24-hour clock is: 08:00, 10:30 or 8h, but not 8 or 8:30."""
    padded = len(found["hour"]) == 2 and (found["minute"] is not None or found["hour"].startswith("0"))
    return padded or found["mark"] == "h" or found["suffix"] in ("h", "hs", "uhr")


def next_time(after: float, zone: str, minute: int, weekday: int | None = None) -> float:
    """When the zone's clocks next show a time of day, on a weekday (0 is Monday) or else on any day.

    A time that the clocks skip comes an hour later. One that they show twice comes the first time.
    """
    today = datetime.fromtimestamp(after, ZoneInfo(zone)).date()
    days = (today + timedelta(days=ahead) for ahead in count())
    moments = (
        datetime.combine(day, time(*divmod(minute, 60)), ZoneInfo(zone)).timestamp()
        for day in days
        if weekday in (None, day.weekday())
    )
    return next(moment for moment in moments if moment > after)


def require_single(moment: float, zone: str, minute: int) -> None:
    """Raise Refused if the clocks change at that time, so that they show it twice or not at all."""
    local = datetime.fromtimestamp(moment, ZoneInfo(zone))
    if 60 * local.hour + local.minute != minute or local.replace(fold=1).timestamp() != moment:
        raise Refused("clocks_change")


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in sorted(available_timezones()) if not _NOT_OFFERED.fullmatch(name)}


def _as_in_a_name(text: str) -> str:
    """Text as a zone's name would spell it: in lower case, with no accents or spaces."""
    letters = (one for one in unicodedata.normalize("NFKD", text.strip().lower()) if not unicodedata.combining(one))
    spelt = "".join(letters).replace(" ", "_")
    return _CITIES.get(spelt, spelt)


def zones_like(text: str) -> list[str]:
    return [name for lowered, name in _zones().items() if _as_in_a_name(text) in lowered]


def read_zone(text: str) -> str:
    """The IANA name of a zone, given that name in any case, or its city if that leaves no doubt about the time."""
    wanted, now = _as_in_a_name(text), datetime.now(UTC)
    if wanted in _zones():
        return _zones()[wanted]
    names = [name for lowered, name in _zones().items() if lowered.endswith(f"/{wanted}")]
    if len({now.astimezone(ZoneInfo(name)).utcoffset() for name in names}) != 1:
        raise Refused("bad_timezone")
    return names[0]
