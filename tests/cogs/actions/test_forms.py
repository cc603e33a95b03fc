"""Naming and scheduling a tournament or a series by taps, and entering a series every time."""

import discord
import pytest

from tests.support.club import private_answer, text
from tests.support.payloads import labels
from tests.support.tournaments import moment, wait_until, win_by_claim

SOONEST = {"hour": "unset", "minute": "00", "day": "unset"}


@pytest.fixture
def mod(club):
    return club.member("Mod", manage_guild=True)


async def form_of(club, person):
    card = (await club.slash(person, "help")).response
    await person.click(card, label="Play with friends")
    return await person.click(card, label="Tournament")


async def send(person, shown, answers):
    return await person.submit_modal(shown, {key: one if key == "name" else [one] for key, one in answers.items()})


def fields(shown):
    return [part["component"]["custom_id"] for part in shown.modal["components"]]


async def test_a_member_names_and_schedules_a_tournament_and_changes_both_later(club, mod):
    await club.slash(mod, "settings", timezone="Europe/Paris")
    shown = await form_of(club, club.ann)
    assert fields(shown) == ["name", "hour", "minute", "day"]
    assert "Europe/Paris" in str(shown.modal)
    answers = {"name": " @everyone  **Cup** ", "hour": "20", "minute": "30", "day": "friday"}
    notice = (await send(club.ann, shown, answers)).response
    assert not notice.ephemeral
    assert club.sql("SELECT name, due_at FROM tournaments") == [("@everyone **Cup**", moment("2026-01-02 19:30"))]
    assert "@\u200beveryone \\*\\*Cup" in text(notice)
    assert "has a tournament already" in private_answer(await form_of(club, club.bob))

    manage = (await club.ann.click(notice, label="Manage")).response
    await send(club.ann, await club.ann.click(manage, label="Rename"), {"name": "Vase"})
    shown = await club.ann.click(manage, label="Set the time")
    chosen = [
        [one["value"] for one in part["component"]["options"] if one["default"]] for part in shown.modal["components"]
    ]
    assert chosen == [["20"], ["30"], ["friday"]]
    await send(club.ann, shown, {"hour": "08", "minute": "05", "day": "unset"})
    await club.env.advance_time(4)
    for message in manage, notice:
        assert "**Vase**" in text(message)
        assert f"<t:{round(moment('2026-01-01 07:05'))}:F>" in text(message)
    for button in "rename", "when":
        assert "Only the organiser" in private_answer(await club.press(club.bob, notice, f"ft:{button}:1"))


async def test_a_form_left_as_it_is_calls_a_tournament_that_waits_for_start(club):
    notice = (await send(club.ann, await form_of(club, club.ann), SOONEST)).response
    assert "The organiser presses **Start**" in text(notice)


@pytest.mark.parametrize("answer", [{"day": "monday"}, {"minute": "30"}])
async def test_a_part_of_a_time_without_its_hour_sets_no_start_and_keeps_the_name(club, answer):
    sent = await send(club.ann, await form_of(club, club.ann), SOONEST | {"name": "Cup"} | answer)
    assert "You picked no hour" in text(sent.followups[-1])
    assert club.sql("SELECT name, scheduled FROM tournaments") == [("Cup", 0)]


async def test_a_series_without_an_hour_is_refused(club, mod):
    assert "needs an hour" in private_answer(await send(mod, await form_of(club, mod), SOONEST | {"repeat": "daily"}))
    assert club.sql("SELECT * FROM tournaments") == []


async def test_a_moderator_makes_a_series_by_taps_and_renames_it(club, mod):
    answers = {"name": "Night", "hour": "20", "minute": "00", "day": "friday", "repeat": "weekly"}
    notice = (await send(mod, await form_of(club, mod), answers)).response
    assert club.sql("SELECT name, repeat, weekday, minute FROM schedules") == [("Night", "weekly", 4, 1200)]
    assert "Set the time" not in labels((await mod.click(notice, label="Manage")).response.components)
    series = (await mod.click(notice, label="Repeats weekly")).response
    await send(mod, await mod.click(series, label="Rename"), {"name": "Owls"})
    await club.env.advance_time(4)
    assert all("**Owls**" in text(message) for message in (series, notice))


async def test_a_form_that_is_sent_after_the_start_renames_nothing_for_an_entrant(club):
    notice = (await club.slash(club.ann, "tournament")).response
    await club.bob.click(notice, label="Join")
    shown = await club.click(club.ann, (await club.ann.click(notice, label="Manage")).response, "rename")
    await club.ann.click(notice, label="Start")
    assert "that you entered" in private_answer(await send(club.ann, shown, {"name": "Mine"}))
    assert club.sql("SELECT name FROM tournaments") == [(None,)]


def entered(club):
    query = "SELECT user_id FROM entries WHERE active AND tournament_id = (SELECT max(id) FROM tournaments) ORDER BY 1"
    return [user_id for (user_id,) in club.sql(query)]


async def daily_series(club, mod, *regulars):
    notice = (await club.slash(mod, "tournament", time="20:00", repeat="daily", rounds=1, play=False)).response
    return [(await person.click(notice, label="Enter me every time")).response for person in regulars]


@pytest.mark.slow
async def test_enter_me_every_time_lapses_after_two_misses_in_a_row(club, mod):
    await daily_series(club, mod, club.ann, club.bob)
    for day, (winner, absent) in enumerate([(club.ann, club.bob), (club.bob, club.ann), (club.bob, club.ann)], 1):
        assert entered(club) == [club.ann.id, club.bob.id]
        await wait_until(club, f"2026-01-0{day} 20:00:01")
        await win_by_claim(club, winner, absent)
        await wait_until(club, f"2026-01-0{day + 1} 08:01")
    assert entered(club) == [club.bob.id]
    assert club.sql("SELECT user_id, missed FROM regulars") == [(club.bob.id, 0)]


@pytest.mark.slow
async def test_a_regular_can_stop_and_a_tournament_that_nobody_played_is_no_miss(club, mod):
    cy = club.member("Cy")
    _, bobs, _ = await daily_series(club, mod, club.ann, club.bob, cy)
    assert "no more of them" in private_answer(await club.bob.click(bobs, label="Stop entering me"))
    assert entered(club) == [club.ann.id, club.bob.id, cy.id]
    for person in club.bob, cy:
        await club.press(person, club.boards()[-1], "ft:drop:1")
    await club.press(mod, club.boards()[-1], f"ft:moderate:bar:{cy.id}:True")
    await wait_until(club, "2026-01-04 08:01")
    assert entered(club) == [club.ann.id]
    series = (await club.ann.click(club.boards()[-1], label="Repeats daily")).response
    assert labels(series.components) == ["Stop entering me"]
    await club.press(mod, club.boards()[-1], "ft:stopseries:1:True")
    assert club.sql("SELECT * FROM regulars") == []


@pytest.mark.slow
async def test_a_regular_who_can_no_longer_see_the_channel_is_neither_pinged_nor_dealt_in(club, mod):
    role = club.guild.create_role("Muted")
    club.channel = club.guild.create_text_channel(
        "club", overwrites={role: discord.PermissionOverwrite(view_channel=False)}
    )
    await daily_series(club, mod, club.ann, club.bob, cy := club.member("Cy"))
    club.env.backend.get_guild(club.guild.id).members[cy.id].role_ids.append(role.id)
    await wait_until(club, "2026-01-01 20:00:01")
    assert entered(club) == [club.ann.id, club.bob.id]
    assert cy.id not in [user for ping in club.pings() for user in ping._message.ping_user_ids]
