import pytest

from bot.errors import Refused
from bot.tournaments import times
from tests.support.tournaments import moment

READINGS = {
    "20:00": "20:00|8pm|20.00|20h| 8 P.M. |20h00|20 Uhr|2000|２０時|20hs|午後8時|晚上8點|klo 20|kl 20|20 00|२०:००|٢٠:٠٠"
    "|8 at night|8 Uhr abends|8 de la noche|8 da noite|8h du soir|klo 8 illalla|8 på kvällen|रात ८ बजे|夜8時|às 20h"
    "|20 heures|a las 20 horas",
    "00:00": "12am|midnight|午前0時|晚上12點|凌晨12點|夜12時|12 Uhr nachts|12 de la noche|12 da noite|minuit|रात 12 बजे"
    "|klo 12 yöllä|12 på natten|12 midnight|0時|午夜",
    "12:00": "12pm|noon|12:00|午後0時|中午12點|下午12點|正午|12 Uhr mittags|12 del mediodía|meio-dia|midi|दोपहर 12 बजे"
    "|klo 12 päivällä|12 em",
    "01:00": "1am|晚上1點|凌晨1點|深夜1時|1 Uhr nachts|1 de la madrugada|1 da manhã|1h du matin|रात 1 बजे|klo 1 yöllä"
    "|1 på natten|1 at night",
    "08:00": "8h|08|早上8點|8 in the morning",
    "08:30": "08:30|午前8時半",
    "10:30": "10:30|10.30 Uhr",
    "12:30": "午後0時30分|12:30pm",
    "13:00": "中午1點|दोपहर 1 बजे",
    "20:05": "20時5分",
    "20:30": "20時半|20 heures 30|20:30 horas|20h30min|20點30分|晚上20:30",
}
REFUSALS = {
    "unclear_time": "8|8:30|12|8 Uhr|8時|10時30分|klo 8|८ बजे|8 o'clock"
    "|午前12時|午後12時|上午12點|12 in the morning|5 Uhr nachts",
    "time_is_duration": "15 min|15m|15分|15分後|15分鐘|2 hours|in 2h|em 2h|dans 2h|+15"
    "|2h|1h30|2 heures|2時間|2小時|20 Minuten|१५ मिनट|1,5 tuntia",
    "bad_time": "25:00|8:75|13pm|0am|soon||1 5|20:00 CET|8pm EST|20:00 UTC+2|20:00Z|20:00 AMT|晚上14點|24:00",
}


def each(table):
    return [(typed, right) for right, listed in table.items() for typed in listed.split("|")]


def refusal(*arguments):
    with pytest.raises(Refused) as raised:
        times.read_time(*arguments)
    return raised.value


@pytest.mark.parametrize(("typed", "clock"), each(READINGS))
def test_a_time_is_read_as_its_writer_means_it(typed, clock):
    assert "{:02}:{:02}".format(*divmod(times.read_time(typed, "UTC", None), 60)) == clock


@pytest.mark.parametrize(("typed", "reason"), each(REFUSALS))
def test_a_time_that_is_not_certain_is_refused_with_the_reason(typed, reason):
    assert refusal(typed, "UTC", None).reason == reason


def test_twelve_in_the_morning_is_refused_with_both_readings():
    assert refusal("午前12時半", "UTC", None).details == {"early": "00:30", "late": "12:30"}


def test_a_nights_small_hours_are_refused_on_a_weekday_since_they_may_be_the_next_days():
    assert [refusal(typed, "UTC", 4).details["clock"] for typed in ("晚上12點", "1 at night")] == ["00:00", "01:00"]
    assert [times.read_time(typed, "UTC", 4) for typed in ("晚上11點", "凌晨1點", "midnight")] == [23 * 60, 60, 0]


@pytest.mark.parametrize(
    ("after", "expected"), [("2026-03-28 12:00", "2026-03-29 01:30"), ("2026-10-24 12:00", "2026-10-25 00:30")]
)
def test_a_time_that_the_clocks_skip_or_repeat_comes_once_and_is_refused_for_a_single_event(after, expected):
    start = times.next_time(moment(after), "Europe/Paris", 150, None)
    assert start == moment(expected)
    assert times.next_time(start, "Europe/Paris", 150, None) - start >= 23 * 3600
    with pytest.raises(Refused) as raised:
        times.require_single(start, "Europe/Paris", 150)
    assert raised.value.details == {"early": "00:30 UTC", "late": "01:30 UTC"}


@pytest.mark.parametrize("typed", ["minuit", "12am", "午夜"])
def test_twelve_at_night_is_refused_on_a_weekday(typed):
    assert refusal(typed, "UTC", 4).reason == "unclear_night"
