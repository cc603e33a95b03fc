import pytest

from bot.errors import Refused
from bot.tournaments import zones
from tests.support.tournaments import moment

SUMMER, WINTER = moment("2026-07-01 12:00"), moment("2026-12-01 12:00")


def refusal(typed, language="en", now=SUMMER):
    with pytest.raises(Refused) as raised:
        zones.read_zone(typed, language, now)
    return raised.value


@pytest.mark.parametrize(
    ("typed", "language", "zone"),
    [
        ("america/new_york", "en", "America/New_York"),
        ("New York", "ja", "America/New_York"),
        ("São Paulo", "en", "America/Sao_Paulo"),
        ("Istanbul", "en", "Europe/Istanbul"),
        ("utc", "en", "UTC"),
        ("東京", "ja", "Asia/Tokyo"),
        ("Wien", "de", "Europe/Vienna"),
    ],
)
def test_a_zone_is_found_by_its_name_or_its_city(typed, language, zone):
    assert zones.read_zone(typed, language, SUMMER) == zone


@pytest.mark.parametrize(
    ("typed", "language", "zone"),
    [
        ("EST", "en", "America/New_York"),
        ("Eastern Time", "fr", "America/New_York"),
        ("CET", "en", "Europe/Paris"),
        ("MEZ", "de", "Europe/Paris"),
        ("Germany", "de", "Europe/Berlin"),
        ("Deutschland", "de", "Europe/Berlin"),
        ("日本", "ja", "Asia/Tokyo"),
        ("भारत", "hi", "Asia/Kolkata"),
        ("台灣", "zh-TW", "Asia/Taipei"),
        ("Suomi", "fi", "Europe/Helsinki"),
        ("Sverige", "sv-SE", "Europe/Stockholm"),
        ("España", "es-ES", "Europe/Madrid"),
        ("Brasil", "pt-BR", "America/Sao_Paulo"),
    ],
)
def test_a_country_or_an_abbreviation_is_not_taken_but_its_likeliest_zone_is_offered_first(typed, language, zone):
    assert zones.suggest(typed, language, SUMMER)[0] == zone
    assert refusal(typed, language).details["zones"].startswith(f"`{zone}`")


@pytest.mark.parametrize("now", [SUMMER, WINTER])
@pytest.mark.parametrize(
    ("typed", "readings"),
    [
        ("IST", ["Asia/Kolkata", "Asia/Jerusalem", "Europe/Dublin"]),
        ("CST", ["America/Chicago", "Asia/Shanghai", "America/Mexico_City"]),
        ("GMT", ["Africa/Abidjan", "Europe/London"]),
        ("Pacific", ["US/Pacific", "Canada/Pacific"]),  # their clocks agree only in summer
    ],
)
def test_a_name_for_zones_that_differ_in_any_season_is_refused_with_each(typed, readings, now):
    offered = refusal(typed, now=now).details["zones"]
    assert [zone for zone in readings if f"`{zone}`" not in offered] == []


@pytest.mark.parametrize("typed", ["GMT+2", "Etc/GMT+2", "Mars", " ", "../zones"])
def test_an_unknown_or_misleading_name_is_refused(typed):
    assert refusal(typed).reason == "bad_timezone"


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("East", "Brazil/East"),
        ("North", "Australia/North"),
        ("South", "Australia/South"),
        ("Eastern", "Canada/Eastern"),
        ("Victoria", "America/Vancouver"),
        ("San Juan", "America/Puerto_Rico"),
        ("Córdoba", "Europe/Madrid"),
    ],
)
def test_a_word_that_is_no_city_or_is_several_is_not_taken(typed, zone):
    assert f"`{zone}`" in refusal(typed).details["zones"]


def test_gmt_offers_utc_and_london_first():
    assert zones.suggest("GMT", "en", SUMMER)[:2] == ["UTC", "Europe/London"]
    assert refusal("GMT").details["zones"].startswith("`UTC` · `Europe/London`")
