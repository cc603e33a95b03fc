"""Tournaments at a set time, and series of them. The simulated clock begins on Thursday 1 January 2026."""

import pytest

from tests.support.club import private_answer, text
from tests.support.payloads import labels
from tests.support.tournaments import moment, open_games, wait_until, win_by_claim


@pytest.fixture
def boss(club):
    return club.member("Boss", manage_guild=True)


async def club_night(club, boss, **instead):
    await club.slash(boss, "settings", timezone="Europe/Paris")
    options = {"name": "Club night", "day": "friday", "time": "8pm", "repeat": "weekly", "rounds": 1, "play": False}
    return (await club.slash(boss, "tournament", **options | instead)).response


def starts_at(utc):
    return f"<t:{moment(utc):.0f}:F>"


async def test_a_time_is_read_in_the_servers_zone_and_shown_in_each_readers(club, boss):
    notice = await club_night(club, boss)
    assert starts_at("2026-01-02 19:00") in text(notice)
    assert "Club night" in text(notice)


async def test_without_a_zone_the_organiser_is_told_that_the_time_is_utc(club):
    notice = (await club.slash(club.ann, "tournament", day="monday", time="20.00")).response
    assert starts_at("2026-01-05 20:00") in text(notice)
    assert "I read that time as UTC" in text(club.messages()[-1])


async def test_a_request_that_cannot_be_met_says_why_and_stores_nothing(club, boss):
    for person, options, why in [
        (boss, {"time": "8"}, "Write 08:00 or 20:00"),
        (boss, {"time": "25:00"}, "cannot read that `time`"),
        (boss, {"repeat": "weekly"}, "need a `time` too"),
        (boss, {"time": "20h", "start_in": 5}, "but not both"),
        (boss, {"time": "20h", "repeat": "daily", "format": "duplicate", "deadline": 86_400}, "must be shorter"),
        (club.ann, {"time": "20h", "repeat": "weekly"}, "Only a moderator"),
    ]:
        assert why in private_answer(await club.slash(person, "tournament", **options))
    assert club.sql("SELECT id FROM tournaments UNION SELECT id FROM schedules") == []


async def test_time_zones_are_suggested_and_an_unknown_one_is_refused(club, boss):
    suggested = await boss.autocomplete(club.channel, "fantan settings", "timezone", "pari")
    assert [one["value"] for one in suggested] == ["Europe/Paris"]
    assert "do not know that `timezone`" in private_answer(await club.slash(boss, "settings", timezone="Mars"))


@pytest.mark.slow
async def test_entrants_are_reminded_once_through_a_restart_and_the_winner_is_told(club, boss):
    notice = await club_night(club, boss, day="thursday", time="02:00")
    for person in club.ann, club.bob:
        await person.click(notice, label="Join")
    await wait_until(club, "2026-01-01 00:49")
    assert club.pings() == []
    await wait_until(club, "2026-01-01 00:51")
    await club.restart()
    await wait_until(club, "2026-01-01 00:59")
    assert [sorted(ping._message.ping_user_ids) for ping in club.pings()] == [[club.ann.id, club.bob.id]]
    await wait_until(club, "2026-01-01 01:00:05")
    await win_by_claim(club, club.bob, club.ann)
    assert club.pings()[-1]._message.ping_user_ids == [club.bob.id]
    assert "**Club night** · 🏆 **Bob** wins" in text(club.pings()[-1])


@pytest.mark.slow
async def test_a_reminder_that_automod_blocks_is_sent_without_the_name(club, boss):
    await club.ann.click(await club_night(club, boss, day="thursday", time="02:00"), label="Join")
    club.env.inject_error("POST", "/channels/*/messages", status=400, code=200000)
    await wait_until(club, "2026-01-01 00:55")
    assert [text(ping).split(" <t:")[0] for ping in club.pings()] == ["The tournament starts"]


async def test_anyone_can_see_a_series_and_only_a_moderator_can_change_it(club, boss):
    shown = (await club.ann.click(await club_night(club, boss), label="Repeats weekly")).response
    assert "Every Friday · 20:00 · `Europe/Paris`" in text(shown)
    assert labels(shown.components) == []
    assert "Only a moderator" in private_answer(await club.press(club.ann, shown, "ft:stopseries:1:True"))
    assert "Only a moderator" in private_answer(await club.press(club.ann, shown, "ft:retime:1:hour", ["9"]))


@pytest.mark.slow
async def test_changing_a_series_changes_the_posted_notice_and_the_weeks_after(club, boss):
    notice = await club_night(club, boss)
    editor = (await club.pick(boss, (await club.slash(boss, "moderate")).response, "allseries", "1")).response
    for name, value in ("day", "saturday"), ("hour", "18"), ("minute", "30"):
        await club.pick(boss, editor, name, value)
    await boss.click(editor, label="House rules")
    await club.pick(boss, editor, "game", "sjuan")
    await club.env.advance_time(4)
    assert starts_at("2026-01-03 17:30") in text(notice)
    assert "Sjuan" in text(notice)
    assert club.sql("SELECT starts_at FROM schedules") == [(moment("2026-01-10 17:30"),)]


async def test_stopping_a_series_asks_first_and_leaves_the_posted_tournament(club, boss):
    notice = await club_night(club, boss)
    editor = (await boss.click(notice, label="Repeats weekly")).response
    await boss.click(editor, label="Stop the series")
    assert club.sql("SELECT id FROM schedules") == [(1,)]
    await boss.click(editor, label="Stop the series")
    await club.env.advance_time(4)
    assert club.sql("SELECT id FROM schedules") == []
    assert labels(notice.components) == ["Join", "Leave", "Start", "Manage"]


@pytest.mark.slow
async def test_deleting_its_channel_stops_a_series(club, boss):
    await club_night(club, boss)
    await club.env.bot.get_channel(club.channel.id).delete()
    await club.env.settle()
    assert club.sql("SELECT id FROM schedules") == []


@pytest.mark.slow
async def test_each_week_gets_one_notice_through_restarts_until_three_in_a_row_are_empty(club, boss):
    await club_night(club, boss)
    await wait_until(club, "2026-01-08 12:00")
    await club.restart()
    for person in club.ann, club.bob:
        await person.click(club.boards()[-1], label="Join")
    await wait_until(club, "2026-01-09 19:00:30")
    assert open_games(club) == [1]
    await win_by_claim(club, club.ann, club.bob)
    for day in "01-14 18:59", "01-14 19:01", "01-22 12:00", "02-14 12:00":
        await wait_until(club, f"2026-{day}")
        await club.restart()
    assert [state for (state,) in club.sql("SELECT state FROM tournaments")] == ["lapsed", "finished", *["lapsed"] * 3]
    assert len(club.boards()) == 5
    assert "The series has stopped." in text(club.boards()[-1])


@pytest.mark.parametrize("repeat", [{}, {"repeat": "weekly"}])
async def test_setting_the_zone_as_advised_moves_a_start_that_is_already_posted(club, repeat):
    boss = club.member("Boss", manage_guild=True)
    notice = (await club.slash(boss, "tournament", day="friday", time="20:00", **repeat)).response
    await club.slash(boss, "settings", timezone="Asia/Tokyo")
    await club.env.advance_time(4)
    assert f"<t:{round(moment('2026-01-02 11:00'))}:F>" in text(notice)


@pytest.mark.slow
async def test_a_series_is_paused_while_its_channel_is_not_allowed(club):
    boss, other = club.member("Boss", manage_guild=True), club.guild.create_text_channel("other")
    notice = (await club.slash(boss, "tournament", time="20:00", repeat="daily")).response
    assert "is paused" in text((await club.press(boss, notice, "ft:channels", [str(other.id)])).response)
    await wait_until(club, "2026-01-02 10:00")
    assert club.sql("SELECT state FROM tournaments") == [("lapsed",)]
    assert "next one" not in text(notice)
    await club.press(boss, notice, "ft:channels", [str(club.channel.id)])
    await club.env.advance_time(5)
    assert club.sql("SELECT due_at FROM tournaments WHERE slot") == [(moment("2026-01-02 20:00"),)]


async def test_resuming_a_series_does_not_bring_back_a_start_that_was_cancelled(club):
    boss, other = club.member("Boss", manage_guild=True), club.guild.create_text_channel("other")
    notice = (await club.slash(boss, "tournament", time="20:00", repeat="daily")).response
    await club.press(boss, notice, "ft:calloff:1:True")
    for channel in other, club.channel:
        await club.press(boss, notice, "ft:channels", [str(channel.id)])
    await wait_until(club, "2026-01-01 19:00")
    assert club.sql("SELECT state FROM tournaments") == [("cancelled",)]


@pytest.mark.slow
async def test_a_series_that_was_stored_without_its_threads_channel_goes_on(club):
    boss = club.member("Boss", manage_guild=True)
    await club.press(boss, (await club.slash(boss, "help")).response, "ft:channels", [str(club.channel.id)])
    await club.table(club.ann, club.bob, thread=True)
    await club.slash(boss, "tournament", channel=club.channel.threads[0], time="20:00", repeat="daily")
    club.sql("UPDATE schedules SET parent_id = NULL")
    await wait_until(club, "2026-01-02 10:00")
    assert club.sql("SELECT state FROM tournaments ORDER BY id") == [("lapsed",), ("open",)]
