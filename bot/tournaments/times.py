"""Times of day as people type them, and when such a time next comes in a time zone."""

import re
import unicodedata
from datetime import UTC, datetime, time, timedelta
from itertools import count
from typing import Final

from bot.errors import Refused
from bot.tournaments import zones

WEEKDAYS: Final = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

# The patterns below are matched against lower-case text with no spaces.
_TIME: Final = (
    r"(?:klo?\.?|kello|klockan|at|um|[aà]s?|alas?)?(?P<hour>[0-9]{1,2})"
    r"(?:(?P<mark>[:.h時时点點])?(?P<minute>[0-9]{2})?|[時时点點](?P<minutes>[0-9])分)"
    r"(?:(?P<suffix>hs?)|uhr|(?<=[:.h時时点點][0-9]{2})(?:min|分)|o['’]?clock|बजे|鐘|整)?"
)
_DURATION: Final = (
    r"(?:(?:in|dans|en|em|om|daquia|dentrode|\+)[0-9].*[0-9h]|\+[0-9]+|[1-7]h(?:[0-9]{2}(?:min)?)?"
    r"|[^0-9]*[0-9]+(?:[.,][0-9]+)?"
    r"(?:m|min.*|hours?.*|hrs?|std.*|stunde.*|heures?|horas?|timm.*|tun[nt].*|分[^0-9]*|時間.*|個?小時.*|मिनट.*|घंट.*))"
)
_NOON: Final = "noon|midday|正午|中午|midi|(?:del)?mediod[ií]a|meio-?dia|mittags?|keskipäivä(?:llä)?"
_MIDNIGHT: Final = (
    "midnight|真夜中|午夜|minuit|medianoche|meia-?noite|mitternacht|keskiyö(?:llä)?|midnatt|मध्यरात्रि|आधीरात"
)
_AM, _PM = r"a\.?m\.?", r"p\.?m\.?"
#: Words for a part of the day, and the hours that each can mean. An hour from 24 is after midnight.
_PERIODS: Final = {
    _AM: range(12),
    _PM: range(12, 24),
    "凌晨|清晨|未明|(?:dela|da)madrugada|aamuyöllä": range(8),
    # With these, 12 o'clock is noon to some people and midnight to others.
    r"午前|上午|早上|早晨|朝の?|सुबह|(?:inthe)?morning|morgens|früh|vormittags|(?:du)?matin|delama[nñ]ana|damanh[aã]"
    r"|aamupäivällä|aamulla|ap\.?|påmorgonen|påförmiddagen|fm\.?": range(13),
    "午後": range(12, 25),
    f"{_NOON}|昼の?|दोपहर|päivällä|pådagen": range(10, 18),
    r"下午|(?:inthe)?afternoon|nachmittags|del['’]apr[eè]s-?midi|(?:dela|da)tarde|iltapäivällä|ip\.?"
    r"|påeftermiddagen|em\.?": range(12, 24),
    "夕方の?|傍晚|शाम|(?:inthe)?evening|abends|(?:du)?soir|illalla|påkvällen": range(15, 25),
    "晚上|今晚|今?夜の?|晩の?|delanoche|danoite|tonight": range(17, 29),
    f"{_MIDNIGHT}|深夜の?|夜中の?|半夜|रात|(?:at)?night|nachts|delanuit|yöllä|pånatten": range(17, 31),
}
#: Other ways of writing a time, or a part of one, and what they stand for.
_SPELLINGS: Final = {
    f"^(?:{_NOON})$": "12:00",
    "^midnight$": "00:00",
    f"^(?:{_MIDNIGHT})$": "12midnight",
    "^((?:[aà]s?|alas?)?(?:1[3-9]|2[0-3])(?::[0-9]{2})?)(?:heures?|horas?)": r"\1h",
    "半$": "30",
    "^午後0?0(?![0-9])": "下午12",
}


def read_time(text: str, zone: str, weekday: int | None) -> int:
    """The minutes since midnight of a time such as 20:00, 8pm, 20.00 or 20h. Raises Refused unless it is certain."""
    typed = _plain(text)
    if re.fullmatch(_DURATION, typed):
        raise Refused("time_is_duration")
    period, found = _parts(typed)
    if found is None:
        raise Refused("bad_time", zone=f"`{zone}`")
    hour, minute = int(found["hour"]), int(found["minute"] or found["minutes"] or 0)
    on_a_dial = 1 <= hour <= 12
    readings = [hour % 12, hour % 12 + 12] if on_a_dial and (period or not _is_24_hour(found)) else [hour]
    if period:
        readings = [meant for meant in _PERIODS[period] if meant % 24 in readings]
    if hour > 23 or minute > 59 or not readings or (period in (_AM, _PM) and not on_a_dial):
        raise Refused("bad_time", zone=f"`{zone}`")
    clocks = sorted(f"{meant % 24:02}:{minute:02}" for meant in readings)
    if len(clocks) > 1:
        raise Refused("unclear_time", early=clocks[0], late=clocks[1])
    if (readings[0] >= 24 or (period, hour, minute) == (_AM, 12, 0)) and weekday is not None:
        raise Refused("unclear_night", clock=clocks[0])
    return 60 * (readings[0] % 24) + minute


def _plain(text: str) -> str:
    """Text in lower case, with ASCII digits and no spaces."""
    typed = re.sub(r"\d", lambda digit: str(int(digit[0])), unicodedata.normalize("NFKC", text).lower())
    typed = "".join(re.sub(r"(?<=[0-9])\s+(?=[0-9])", ":", typed).split())  # or else 1 5 would be 15
    for spelling, plain in _SPELLINGS.items():
        typed = re.sub(spelling, plain, typed)
    return typed


def _parts(typed: str) -> tuple[str | None, re.Match[str] | None]:
    """The key in `_PERIODS` of the word that comes before or after the time, if any, and the time itself."""
    for period in _PERIODS:
        if found := re.fullmatch(f"(?:{period}){_TIME}", typed) or re.fullmatch(f"{_TIME}(?:{period})", typed):
            return period, found
    return None, re.fullmatch(_TIME, typed)


def _is_24_hour(found: re.Match[str]) -> bool:
    """Whether it is written as only a 24-hour clock is: 08:00, 10:30 or 8h, but not 8, 8:30 or 10時30分."""
    in_figures = found["minute"] is not None and found["mark"] in (None, ":", ".")
    padded = len(found["hour"]) == 2 and (in_figures or found["hour"].startswith("0"))
    return padded or found["mark"] == "h" or found["suffix"] is not None


def next_time(after: float, zone: str, minute: int, weekday: int | None) -> float:
    """When the zone's clocks next show a time of day, on a weekday (0 is Monday) or else on any day.

    A time that the clocks skip comes an hour later. One that they show twice comes the first time.
    """
    today = datetime.fromtimestamp(after, zones.load(zone)).date()
    days = (today + timedelta(days=ahead) for ahead in count())
    moments = (
        datetime.combine(day, time(*divmod(minute, 60)), zones.load(zone)).timestamp()
        for day in days
        if weekday in (None, day.weekday())
    )
    return next(moment for moment in moments if moment > after)


def require_single(moment: float, zone: str, minute: int) -> None:
    """Raise Refused if the clocks change at that time, so that they show it twice or not at all."""
    local = datetime.fromtimestamp(moment, zones.load(zone))
    skipped = timedelta(minutes=(60 * local.hour + local.minute - minute) % (24 * 60))
    early, late = sorted((local - skipped).replace(fold=fold).astimezone(UTC) for fold in (0, 1))
    if early != late:
        raise Refused("clocks_change", early=f"{early:%H:%M} UTC", late=f"{late:%H:%M} UTC")
