"""Time zones: loading one, and finding those that a person may mean by what they typed.

The rules come only from the `tzdata` package. `ZoneInfo(name)` prefers the system's files, which are often older.
"""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain
from typing import Final, Literal, NamedTuple
from zoneinfo import ZoneInfo  # noqa: TID251

from babel import Locale, dates
from babel.core import get_global

from bot.errors import Refused

#: Names of zones that mislead: Etc/GMT+2 is two hours behind UTC, and people say EST or GMT in summer too.
_MISLEADING: Final = re.compile(r"Etc/GMT.+|[A-Z][ES]T|GMT|Factory")
_WIDTHS: Final[tuple[Literal["long", "short"], ...]] = ("long", "short")
_SEASONS: Final[tuple[Literal["generic", "standard", "daylight"], ...]] = ("generic", "standard", "daylight")
#: The most zones that a refusal offers.
_MOST_OFFERED: Final = 10
#: Well-known places that share their name with a zone, and lie in another.
_NAMESAKES: Final = {
    "cordoba": {"Europe/Madrid"},
    "la paz": {"America/Mazatlan"},
    "san juan": {"America/Puerto_Rico"},
    "victoria": {"America/Vancouver", "Australia/Melbourne"},
}
_OFFERED_FIRST: Final = {"gmt": ["UTC", "Europe/London"]}


class _Index(NamedTuple):
    """Zones by what people call them, with each key as `_plain` writes it."""

    cities: dict[str, set[str]]
    #: Countries, names such as Eastern Time, and abbreviations.
    regions: dict[str, set[str]]


@lru_cache(maxsize=32)
def load(name: str) -> ZoneInfo:
    with files("tzdata").joinpath(f"zoneinfo/{name}").open("rb") as file:
        return ZoneInfo.from_file(file, key=name)


def read_zone(text: str, language: str, now: float) -> str:
    """The IANA name of a zone, given that name or its city. Raises Refused otherwise, offering what may be meant.

    A country or an abbreviation is never taken unasked: Georgia is also a state, and IST is also Irish.
    """
    wanted = _plain(text)
    if wanted in _names():
        return _names()[wanted]
    index = _index(language)
    cities, regions = index.cities.get(wanted, set()), index.regions.get(wanted, set())
    clocks = _by_clock(cities | regions or _in_country(wanted), now)
    if not clocks:
        raise Refused("bad_timezone")
    if not cities or len(clocks) > 1:
        offered = list(dict.fromkeys(_OFFERED_FIRST.get(wanted, []) + _main_zones(clocks)))[:_MOST_OFFERED]
        raise Refused("unclear_timezone", zones=" · ".join(f"`{name}`" for name in offered))
    return _best_first(cities)[0]


def suggest(text: str, language: str, now: float) -> list[str]:
    """Zones for what has been typed so far, in English or in `language`, the likeliest first."""
    wanted, index = _plain(text), _index(language)
    named = index.cities.get(wanted, set()) | index.regions.get(wanted, set()) or _in_country(wanted)
    known = chain(index.cities.items(), index.regions.items())
    by_likelihood = (
        [_names()[wanted]] if wanted in _names() else [],
        _OFFERED_FIRST.get(wanted, []),
        _main_zones(_by_clock(named, now)),
        _best_first(named),
        _best_first(zone for name, zones in known if f" {wanted}" in f" {name}" for zone in zones),
        _best_first(zone for name, zone in _names().items() if wanted in name),
    )
    return list(dict.fromkeys(chain(*by_likelihood)))


def _plain(text: str) -> str:
    """Text in lower case, with no accents, and with single spaces between its words."""
    letters = "".join(one for one in unicodedata.normalize("NFKD", text).casefold() if not unicodedata.combining(one))
    return " ".join(letters.replace("_", " ").split())


@cache
def _names() -> dict[str, str]:
    listed = files("tzdata").joinpath("zones").read_text("utf-8").split()
    return {_plain(name): name for name in listed if not _MISLEADING.fullmatch(name)}


@cache
def _listed_in(table: str) -> dict[str, int]:
    """The zones in one of tzdata's tables, each with its line number."""
    lines = files("tzdata").joinpath(f"zoneinfo/{table}").read_text("utf-8").splitlines()
    return {line.split("\t")[2]: number for number, line in enumerate(lines) if not line.startswith("#")}


def _best_first(zones: Iterable[str]) -> list[str]:
    # zonenow.tab has the largest city of those whose clocks agree. zone.tab has no outdated spelling, and it lists a
    # country's mainland first.
    largest, current = _listed_in("zonenow.tab"), _listed_in("zone.tab")
    return sorted(set(zones), key=lambda zone: (zone not in largest, current.get(zone, math.inf), zone))


def _by_clock(zones: Iterable[str], now: float) -> list[list[str]]:
    """The zones in groups whose clocks agree on every day of the coming year, the largest group first."""
    days, alike = range(int(now), int(now) + 366 * 86_400, 86_400), defaultdict(list)
    for name in _best_first(zones):
        zone = load(name)
        alike[tuple(datetime.fromtimestamp(day, zone).utcoffset() for day in days)].append(name)
    return sorted(alike.values(), key=len, reverse=True)


def _main_zones(groups: Iterable[list[str]]) -> list[str]:
    """The best-known zones, with at least one from each group."""
    return [zone for group in groups for zone in group if zone == group[0] or zone in _listed_in("zonenow.tab")]


def _in_country(code: str) -> set[str]:
    """The zones of the country with a code such as DE, UK or USA."""
    countries = get_global("territory_aliases").get(code.upper(), [code.upper()])
    zones = {zone for country in countries for zone in get_global("territory_zones").get(country, ())}
    return zones.intersection(_listed_in("zone.tab"))


@cache
def _index(language: str) -> _Index:
    """Built on first use, since it reads every zone's file and Babel's data for two languages."""
    index, locales = _Index({}, {}), [Locale.parse(code, sep="-") for code in {"en", language}]
    for plain, name in _names().items():
        # The other names are old spellings, or end in words such as East.
        kind = index.cities if name in _listed_in("zone.tab") else index.regions
        kind.setdefault(plain.rpartition("/")[2], set()).add(name)
    for place, namesakes in _NAMESAKES.items():
        index.regions.setdefault(place, set()).update(namesakes)
    for name in _listed_in("zone.tab"):
        zone = load(name)
        for locale in locales:
            city = dates.get_timezone_location(zone, locale, return_city=True)
            index.cities.setdefault(_plain(city), set()).add(name)
        for region in _region_names(zone, locales):
            if not re.search("[0-9]", region):  # an offset, which stands in where a zone has no name
                index.regions.setdefault(_plain(region), set()).add(name)
    return index


def _region_names(zone: ZoneInfo, locales: Iterable[Locale]) -> Iterator[str]:
    today = datetime.now(UTC)
    yield from {(today + timedelta(days)).astimezone(zone).tzname() or "" for days in range(0, 366, 30)}
    for locale in locales:
        if country := locale.territories.get(get_global("zone_territories").get(zone.key)):
            yield country
        for width in _WIDTHS:
            for season in _SEASONS:
                yield dates.get_timezone_name(zone, width, locale=locale, zone_variant=season)
