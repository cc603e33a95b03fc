import pytest

from bot.errors import Refused
from bot.tournaments import times
from tests.support.tournaments import moment


@pytest.mark.parametrize(
    "typed",
    ["20:00", "8pm", "20.00", "20h", " 8 P.M. ", "20h00", "20 Uhr", "2000", "２０時", "20hs", "午後8時", "晚上8點"],
)
def test_eight_in_the_evening_is_read_however_it_is_typed(typed):
    assert times.read_time(typed) == 20 * 60


@pytest.mark.parametrize(
    ("typed", "minute"),
    [("12am", 0), ("12pm", 720), ("noon", 720), ("08:30", 510), ("8h", 480), ("20時半", 1230), ("20h30min", 1230)],
)
def test_mornings_noon_and_midnight_are_read(typed, minute):
    assert times.read_time(typed) == minute


@pytest.mark.parametrize(
    ("typed", "reason"),
    [(typed, "unclear_time") for typed in ("8", "8:30", "12")]
    + [(typed, "bad_time") for typed in ("25:00", "8:75", "13pm", "0am", "soon", "20:00 CET", "")],
)
def test_a_time_that_is_not_certain_is_refused_with_the_reason(typed, reason):
    with pytest.raises(Refused) as refusal:
        times.read_time(typed)
    assert refusal.value.reason == reason


@pytest.mark.parametrize(
    ("after", "expected"), [("2026-03-28 12:00", "2026-03-29 01:30"), ("2026-10-24 12:00", "2026-10-25 00:30")]
)
def test_a_time_that_the_clocks_skip_or_repeat_comes_once_and_is_refused_for_a_single_event(after, expected):
    start = times.next_time(moment(after), "Europe/Paris", 150)
    assert start == moment(expected)
    assert times.next_time(start, "Europe/Paris", 150) - start >= 23 * 3600
    with pytest.raises(Refused):
        times.require_single(start, "Europe/Paris", 150)


@pytest.mark.parametrize("typed", ["America/New_York", "america/new_york", "New York"])
def test_a_zone_is_found_by_its_name_or_its_city(typed):
    assert times.read_zone(typed) == "America/New_York"


@pytest.mark.parametrize(
    ("typed", "zone"), [("São Paulo", "America/Sao_Paulo"), ("Istanbul", "Asia/Istanbul"), ("Delhi", "Asia/Kolkata")]
)
def test_a_city_is_found_despite_accents_and_other_names(typed, zone):
    assert times.read_zone(typed) == zone


@pytest.mark.parametrize("typed", ["GMT+2", "Etc/GMT+2", "EST"])
def test_a_zone_whose_name_misleads_is_refused(typed):
    with pytest.raises(Refused):
        times.read_zone(typed)
