from datetime import datetime

import pytest

from bot.days import day_of
from bot.tables import new_games
from bot.tournaments import zones
from db.models import outages
from tests.support.club import DAY
from tests.support.services import ANN, rows


@pytest.fixture
def services(process, compiled, time, monkeypatch):
    deal = new_games.daily_deal(day_of(time.now))
    monkeypatch.setattr(
        new_games, "daily_deal", lambda _day: deal
    )  # finding each day's own would take most of the time
    return process()


async def shown(services, period="all"):
    """The streak on the player's page, and on the leaderboard."""
    board = await services.stats.leaderboard(ANN, "daily", period, 1)
    page = await services.stats.player(ANN, ANN.id, period)
    return page.daily_streak, board.own.figures["figure"] if board.own else 0


@pytest.mark.parametrize(
    ("days", "streak"),
    [
        ("x-x", 2),
        ("xx-.", 2),
        ("x--x", 1),
        ("xx--.", 0),
        ("x-xxxxx-x", 1),
        ("x-xxxxx-.", 0),
        ("x-xxxxxx-x", 8),
        ("x-xxxxxx-.", 7),
    ],
)
async def test_a_streak_forgives_one_missed_day_in_seven(services, time, days, streak):
    """`x` is a day played, `-` a day missed, and `.` today, not played yet."""
    for day in days:
        time.now += DAY
        if day == "x":
            await services.new_games.daily(ANN)
    assert await shown(services) == (streak, streak)
    assert await shown(services, "month") == (streak, streak)


async def test_half_past_seven_every_evening_in_new_york_outlasts_the_clocks_going_back(services, time):
    for month, day in (10, 30), (10, 31), (11, 1), (11, 2):
        time.now = datetime(2026, month, day, 19, 30, tzinfo=zones.load("America/New_York")).timestamp()
        await services.new_games.daily(ANN)
    first, *_, last = (day for (day,) in await rows(services, "SELECT day FROM dailies ORDER BY day"))
    assert last - first == 4, "one day in UTC has no evening"
    assert await shown(services) == (4, 4)
    assert await shown(services, "month") == (2, 2)


async def test_both_screens_keep_a_streak_over_an_outage_and_then_a_missed_day(services, time):
    await services.new_games.daily(ANN)
    await services.database.commit(
        lambda connection: connection.execute(
            outages.insert().values(shards="0", began=time.now, ended=time.now + 2 * DAY)
        )
    )
    time.now += 3 * DAY
    assert await shown(services) == (1, 1)
    time.now += DAY
    assert await shown(services) == (0, 0)
