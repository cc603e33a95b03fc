"""People find each other: the host is told, anyone may deal, and those who asked hear of a table."""

import discord
import pytest

from bot.tables.alerts import MOST_IGNORED, QUIET_HOURS
from bot.tables.table import HOST_WAIT, LOBBY_WAIT
from cogs.delivery.tables.alert import QUIET_BEFORE_ALERT
from cogs.delivery.tables.ping import QUIET_IN_LOBBY
from tests.support.club import NO_FORCED_PASS, private_answer, text
from tests.support.payloads import labels
from tests.support.tournaments import moderate

HOUR = 3600


def pinged(club):
    return [sorted(ping._message.ping_user_ids) for ping in club.pings()]


async def test_a_host_who_looked_away_is_told_once_and_then_a_guest_deals(club):
    lobby = await club.table(club.ann, deal=False)
    await club.env.advance_time(300)
    assert pinged(club) == []
    await club.bob.click(lobby, label="Join")
    assert "you can deal <t:" in private_answer(await club.bob.click(lobby, label="Deal"))
    await club.env.advance_time(QUIET_IN_LOBBY + 1)
    (ping,) = club.pings()
    assert (ping._message.ping_user_ids, f"/{lobby.id}" in str(ping.components)) == ([club.ann.id], True)

    await club.member("Cy").click(lobby, label="Join")
    await club.restart()
    await club.env.advance_time(HOST_WAIT + 1)
    assert [one.id for one in club.pings()] == [ping.id]
    assert "Anyone seated can deal now" in text(lobby)
    assert "Only the host" in private_answer(await club.member("Di").click(lobby, label="Deal"))
    await club.pick(club.bob, lobby, "cpu", "easy")
    await club.bob.click(lobby, label="Deal")
    assert club.round().players == 4
    assert ping.id not in [one.id for one in club.messages()]


async def test_a_host_who_is_busy_at_the_table_is_not_pinged_and_keeps_the_deal(club):
    lobby = await club.table(club.ann, club.bob, deal=False)
    for level in "easy", "normal", "hard":
        await club.env.advance_time(QUIET_IN_LOBBY - 1)
        await club.pick(club.ann, lobby, "cpu", level)
    assert pinged(club) == []
    await club.env.advance_time(HOST_WAIT + 1)
    await club.ann.click(lobby, label="Set up")
    assert "The host deals" in private_answer(await club.bob.click(lobby, label="Deal"))
    await club.env.advance_time(HOST_WAIT + LOBBY_WAIT + 2)
    assert (club.game("ending"), pinged(club)) == ("never_dealt", [])


async def test_a_new_host_is_told_in_place_of_the_one_who_left(club):
    lobby = await club.table(club.ann, club.bob, club.member("Cy"), deal=False)
    await club.env.advance_time(QUIET_IN_LOBBY + 1)
    await club.ann.click(lobby, label="Leave")
    await club.env.advance_time(QUIET_IN_LOBBY + 1)
    assert pinged(club) == [[club.bob.id]]


async def subscribe(club, *people):
    for person in people:
        friends = (await club.slash(person, "help")).response
        await person.click(friends, label="Play with friends")
        await person.click(friends, label="🔔 Ping me for open tables")


async def alerted_by_a_table(club, **options):
    """Ann opens a table, and closes it. Returns whom that pinged."""
    before = len(club.pings())
    await club.slash(club.ann, "host", **options)
    await club.env.advance_time(QUIET_BEFORE_ALERT + 1)
    await club.slash(club.ann, "end")
    return [user for ping in pinged(club)[before:] for user in ping]


@pytest.mark.slow
async def test_one_tap_asks_for_table_pings_and_one_tap_on_a_ping_joins_or_stops_them(club):
    cy = club.member("Cy")
    lobby = await club.table(club.ann, deal=False)
    for person in club.ann, club.bob, cy:
        assert "I will ping you" in private_answer(await person.click(lobby, label="🔔 Ping me for open tables"))
    await club.env.advance_time(QUIET_BEFORE_ALERT + 1)
    (ping,) = club.pings()
    assert pinged(club) == [[club.bob.id, cy.id]]
    assert "will not ping" in private_answer(await cy.click(ping, label="🔕 Stop table pings"))
    assert "You have a seat" in private_answer(await club.bob.click(ping, label="Join"))
    assert [board.id for board in club.boards()] == [lobby.id]
    await club.restart()
    await club.bob.click(ping, label="Join")
    await club.ann.click(lobby, label="Deal")
    await club.finish(club.ann, club.bob)

    await club.env.advance_time(QUIET_HOURS * HOUR)
    assert await alerted_by_a_table(club) == [club.bob.id]


@pytest.mark.slow
async def test_table_pings_are_spaced_out_and_lapse_if_they_are_ignored(club):
    await subscribe(club, club.bob)
    for _ in range(MOST_IGNORED):
        assert await alerted_by_a_table(club) == [club.bob.id]
        await club.env.advance_time(QUIET_HOURS * HOUR - 100)
        assert await alerted_by_a_table(club) == []
        await club.env.advance_time(100)
    assert await alerted_by_a_table(club) == []
    assert club.sql("SELECT * FROM table_alerts") == []


async def test_sitting_down_keeps_the_wish_alive(club):
    await subscribe(club, club.bob)
    club.sql("UPDATE table_alerts SET ignored = ?", MOST_IGNORED)
    await club.table(club.ann, club.bob, deal=False)
    await club.slash(club.ann, "end")
    assert await alerted_by_a_table(club) == [club.bob.id]


async def test_nobody_is_pinged_who_cannot_see_the_channel_or_could_not_sit(club):
    blind, barred, gone = map(club.member, ["Blind", "Barred", "Gone"])
    await subscribe(club, club.bob, blind, barred, gone)
    await club.slash(barred, "start", private=True)
    await moderate(club, club.member("Mod", manage_messages=True), "bar", barred)
    club.env.backend.get_guild(club.guild.id).members.pop(gone.id)
    hidden = {blind.user: discord.PermissionOverwrite(view_channel=False)}
    club.channel = club.guild.create_text_channel("staff", overwrites=hidden)
    await club.env.settle()
    assert await alerted_by_a_table(club, invite_only=True) == []
    assert await alerted_by_a_table(club) == [club.bob.id]
    assert not any(str(one.id) in text(message) for one in (blind, barred, gone) for message in club.messages())
    assert club.sql("SELECT user_id FROM table_alerts WHERE NOT ignored") == [(blind.id,), (barred.id,)]


async def test_a_table_that_is_dealt_at_once_calls_nobody(club):
    await subscribe(club, club.bob)
    await club.table(club.ann, cpus=["easy"])
    await club.env.advance_time(QUIET_BEFORE_ALERT + 1)
    assert pinged(club) == []


@pytest.mark.parametrize("trouble", ["a restart", "an error"])
async def test_a_table_ping_outlasts_trouble_and_is_made_once(club, trouble):
    await subscribe(club, club.bob)
    lobby = await club.table(club.ann, deal=False)
    await club.env.advance_time(5)
    if trouble == "a restart":
        await club.restart()
    else:
        club.env.inject_error("POST", "/channels/*/messages", status=503)
    await club.env.advance_time(60)
    await club.restart()
    await club.pick(club.ann, lobby, "cpu", "easy")
    await club.env.advance_time(60)
    assert (pinged(club), club.sql("SELECT ignored FROM table_alerts")) == ([[club.bob.id]], [(1,)])


async def test_table_pings_are_not_offered_in_the_bots_dm(club):
    card = (await club.ann.user.slash("fantan help")).response
    assert "My stats" in labels(card.components)
    assert "only in a server" in private_answer(await club.press(club.ann.user, card, "ft:alerts:True"))


async def test_the_hosts_ping_outlasts_its_guest_and_an_idle_host_is_pinged_at_their_first_turn(club):
    lobby = await club.table(club.ann, club.bob, deal=False, **NO_FORCED_PASS)
    await club.env.advance_time(QUIET_IN_LOBBY + 1)
    for label in "Leave", "Join":
        await club.bob.click(lobby, label=label)
        assert pinged(club) == [[club.ann.id]]
    await club.env.advance_time(HOST_WAIT + 1)
    await club.bob.click(lobby, label="Deal")
    if club.to_move(club.ann, club.bob) is club.bob:
        await club.turn(club.bob)
    assert ["it is your turn" in text(ping) for ping in club.pings()] == [True]


async def test_join_on_the_ping_of_a_closed_table_offers_one_that_is_open(club):
    await subscribe(club, club.bob)
    await alerted_by_a_table(club)
    assert "has closed" in private_answer(await club.bob.click(club.pings()[0], label="Join"))
    lobby = await club.table(club.ann, deal=False)
    await club.bob.click((await club.bob.click(club.pings()[0], label="Join")).response, label="Join")
    assert "Seats (2 of 8)" in text(lobby)
