"""The champion's role."""

import asyncio

import discord
import pytest
from simcord import MemberActor
from simcord.backend import serializers

from bot.tables.table import Caller
from cogs.delivery import champions
from cogs.delivery.calls import DiscordCalls
from cogs.screens.common.cards import Suits
from tests.support.club import private_answer, text
from tests.support.payloads import labels
from tests.support.tournaments import tournament, win_by_claim


@pytest.fixture
def role(club):
    return club.guild.create_role("Champion")


def manager(club, **permissions):
    staff = club.guild.create_role(
        "Staff", permissions=discord.Permissions(manage_guild=True, **permissions), position=9
    )
    return club.guild.add_member(club.env.create_user("boss"), roles=[staff])


async def name_role(club, role):
    return private_answer(await club.slash(manager(club, manage_roles=True), "settings", champion_role=role))


async def cup(club, winner, loser):
    notice = await tournament(club, [winner, loser], organiser=club.member("Mod", manage_messages=True), rounds=1)
    await win_by_claim(club, winner, loser)
    return notice


def holders(club, role):
    members = club.env.backend.get_guild(club.guild.id).members
    return [user_id for user_id, member in members.items() if role.id in member.role_ids]


@pytest.mark.slow
async def test_the_role_is_off_until_it_is_named_and_then_passes_to_each_winner(club, role):
    await cup(club, club.bob, club.ann)
    assert holders(club, role) == []
    await name_role(club, role)
    await cup(club, club.ann, club.bob)
    assert holders(club, role) == [club.ann.id]
    await cup(club, club.bob, club.ann)
    assert holders(club, role) == [club.bob.id]


async def test_a_members_tournament_gives_a_title_and_leaves_the_role_where_it_is(club, role):
    await name_role(club, role)
    await cup(club, club.ann, club.bob)
    notice = await tournament(club, [club.bob, club.ann], rounds=1)
    await win_by_claim(club, club.bob, club.ann)
    assert "**Bob** wins the tournament" in text(notice)
    assert holders(club, role) == [club.ann.id]


async def test_a_role_with_power_or_out_of_the_managers_reach_is_refused(club, role):
    key = club.guild.create_role("Key")
    club.guild.create_text_channel("vault", overwrites={key: discord.PermissionOverwrite(view_channel=True)})
    for unfit, why in [
        (club.guild.create_role("Kick", permissions=discord.Permissions(kick_members=True)), "carries permissions"),
        (key, "carries permissions"),
        (club.guild.default_role, "cannot be given"),
        (club.guild.create_role("High", position=50), "could not give that role yourself"),
    ]:
        assert why in await name_role(club, unfit)
    assert "could not give" in private_answer(await club.slash(manager(club), "settings", champion_role=role))
    assert club.sql("SELECT 1 FROM servers WHERE champion_role_id IS NOT NULL") == []


@pytest.mark.slow
async def test_a_role_that_has_gained_permissions_is_not_given(club, role):
    await name_role(club, role)
    await (
        club.env.bot.get_guild(club.guild.id).get_role(role.id).edit(permissions=discord.Permissions(kick_members=True))
    )
    await cup(club, club.ann, club.bob)
    assert holders(club, role) == []
    assert "it now carries permissions" in text(club.messages()[-1])


async def test_the_manager_is_told_what_the_bot_lacks(club):
    boss, high = club.guild.owner, club.guild.create_role("Champion", position=5000)
    owner = MemberActor(club.env, club.guild, boss)
    assert "until my own role is above it" in private_answer(await club.slash(owner, "settings", champion_role=high))


@pytest.mark.parametrize("method", ["PUT", "DELETE"])
@pytest.mark.parametrize("error", [{"status": 503}, {"status": 403, "code": 50013}], ids=["503", "403"])
@pytest.mark.slow
async def test_a_refusal_from_discord_holds_up_no_result_and_the_role_passes_later(club, role, method, error):
    await name_role(club, role)
    await cup(club, club.bob, club.ann)
    club.env.inject_error(method, "*/roles/*", **error)
    notice = await cup(club, club.ann, club.bob)
    assert "**Ann** wins the tournament" in text(notice)
    assert holders(club, role) != [club.ann.id]
    await club.env.advance_time(40)
    assert holders(club, role) == [club.ann.id]


async def test_naming_another_role_moves_the_champion_to_it(club, role):
    await name_role(club, role)
    await cup(club, club.ann, club.bob)
    await name_role(club, other := club.guild.create_role("Victor"))
    assert (holders(club, role), holders(club, other)) == ([], [club.ann.id])


async def test_an_erased_champion_loses_the_role_and_then_leaves_no_trace(club, role):
    await name_role(club, role)
    await cup(club, club.ann, club.bob)
    await club.press(club.ann, (await club.slash(club.ann, "privacy")).response, f"ft:erase:{club.ann.id}")
    assert holders(club, role) == []
    assert str(club.ann.id) not in club.dump()


async def test_a_champion_whose_role_was_taken_by_hand_gets_it_for_winning_again(club, role):
    await name_role(club, role)
    await cup(club, club.ann, club.bob)
    club.env.backend.get_guild(club.guild.id).members[club.ann.id].role_ids.remove(role.id)
    await cup(club, club.ann, club.bob)
    assert holders(club, role) == [club.ann.id]


async def test_naming_a_role_again_does_not_crown_someone_who_has_since_been_beaten(club, role):
    await name_role(club, role)
    await cup(club, club.ann, club.bob)
    club.sql("UPDATE servers SET champion_role_id = NULL")
    await cup(club, club.bob, club.ann)
    await name_role(club, role)
    assert holders(club, role) == []


@pytest.mark.slow
async def test_a_role_that_cannot_be_taken_is_still_given_and_keeps_no_erased_id(club, role):
    await name_role(club, role)
    await cup(club, club.ann, club.bob)
    club.env.inject_error("DELETE", "*/roles/*", status=403, code=50013, times=None)
    await cup(club, club.bob, club.ann)
    assert club.bob.id in holders(club, role)
    await club.press(club.ann, (await club.slash(club.ann, "privacy")).response, f"ft:erase:{club.ann.id}")
    assert str(club.ann.id) not in club.dump()


async def hidden_channel(club, key):
    """A private channel that `key` opens, which reaches the bot as Discord sends one that it cannot view."""
    everyone, shut = club.guild.default_role, discord.PermissionOverwrite(view_channel=False)
    vault = club.guild.create_text_channel(
        "vault", overwrites={everyone: shut, key: discord.PermissionOverwrite(view_channel=True)}
    )
    payload = serializers.channel_payload(club.env.backend, club.env.backend.get_channel(vault.id))
    overwrites = [one for one in payload["permission_overwrites"] if int(one["id"]) == everyone.id]
    hidden = {"name": "___hidden___", "flags": 1 << 17, "permission_overwrites": overwrites}
    club.env.backend.emit("CHANNEL_UPDATE", payload | hidden)
    await club.env.settle()


def made_roles(club):
    return [role for role in club.env.bot.get_guild(club.guild.id).roles if role.name == "Fan-Tan champion"]


async def editor(club, boss):
    return (await club.click(boss, (await club.slash(boss, "settings")).response, "where")).response


async def test_a_role_that_cannot_be_checked_is_refused_and_one_tap_makes_a_role_that_is_given(club, role):
    await hidden_channel(club, role)
    boss = manager(club, manage_roles=True)
    refused = await club.slash(boss, "settings", champion_role=role)
    assert "channels that I cannot see" in private_answer(refused)
    picked = await club.press(boss, await editor(club, boss), "ft:crown", [str(role.id)])
    assert "channels that I cannot see" in private_answer(picked)
    assert club.sql("SELECT 1 FROM servers WHERE champion_role_id IS NOT NULL") == []

    await boss.click(refused.response, label="Make a champion's role")
    (made,) = made_roles(club)
    assert made.permissions.value == 0
    assert f"tournament gets <@&{made.id}>" in text(refused.response)
    assert "Make a champion's role" not in labels(refused.response.components)
    await club.restart()
    await cup(club, club.ann, club.bob)
    assert (holders(club, made), holders(club, role)) == ([club.ann.id], [])


async def test_a_role_is_not_given_once_it_cannot_be_checked(club, role):
    await name_role(club, role)
    await hidden_channel(club, role)
    await cup(club, club.ann, club.bob)
    assert holders(club, role) == []
    assert "cannot check what it allows" in text(club.messages()[-1])


async def test_tapping_again_makes_no_second_role_unless_the_first_is_gone(club):
    boss = manager(club, manage_roles=True)
    screen = await editor(club, boss)
    for _ in range(2):
        await club.press(boss, screen, "ft:makerole")
    (first,) = made_roles(club)
    await first.delete()
    await club.press(boss, screen, "ft:makerole")
    (second,) = made_roles(club)
    assert club.sql("SELECT champion_role_id, made_role_id FROM servers") == [(second.id, second.id)]


async def test_two_taps_at_once_make_one_role(club):
    guild, services = club.env.bot.get_guild(club.guild.id), club.env.bot.services
    caller, calls = (
        Caller(1, "Boss", guild.id, club.channel.id, manager=True),
        DiscordCalls(club.env.bot, Suits(), None),
    )
    taps = [champions.make_role(services.servers, calls, caller, guild.me, "Fan-Tan champion") for _ in range(2)]
    _, second = await asyncio.gather(*taps, return_exceptions=True)
    await club.env.settle()
    assert (len(made_roles(club)), second.reason) == (1, "making_role")


async def test_no_role_is_made_without_manage_roles_or_when_discord_refuses(club):
    boss = manager(club, manage_roles=True)
    screen = await editor(club, boss)
    assert "You need the **Manage Roles**" in private_answer(await club.press(manager(club), screen, "ft:makerole"))
    assert "Manage Server" in private_answer(
        await club.press(club.member("Cy", manage_roles=True), screen, "ft:makerole")
    )
    club.env.inject_error("POST", "*/roles", status=400, code=30005)
    assert "did not confirm the new role" in private_answer(await club.press(boss, screen, "ft:makerole"))
    own = club.env.bot.get_guild(club.guild.id).me.top_role
    without = discord.Permissions(own.permissions.value)
    without.update(manage_roles=False, administrator=False)
    club.env.backend.edit_role(club.guild.id, own.id, {"permissions": without.value})
    await club.env.settle()
    assert "I need the **Manage Roles**" in private_answer(await club.press(boss, screen, "ft:makerole"))
    assert made_roles(club) == []
