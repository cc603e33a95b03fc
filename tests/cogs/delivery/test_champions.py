"""The champion's role."""

import discord
import pytest
from simcord import MemberActor

from tests.support.club import private_answer, text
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
    notice = await tournament(club, [winner, loser], rounds=1)
    await win_by_claim(club, winner, loser)
    return notice


def holders(club, role):
    members = club.env.backend.get_guild(club.guild.id).members
    return [user_id for user_id, member in members.items() if role.id in member.role_ids]


async def test_the_role_is_off_until_it_is_named_and_then_passes_to_each_winner(club, role):
    await cup(club, club.bob, club.ann)
    assert holders(club, role) == []
    await name_role(club, role)
    await cup(club, club.ann, club.bob)
    assert holders(club, role) == [club.ann.id]
    await cup(club, club.bob, club.ann)
    assert holders(club, role) == [club.bob.id]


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


async def test_a_refusal_from_discord_is_reported_and_holds_up_no_result(club, role):
    await name_role(club, role)
    club.env.inject_error("PUT", "*/roles/*", status=403, code=50013, times=None)
    notice = await cup(club, club.ann, club.bob)
    assert "**Ann** wins the tournament" in text(notice)
    assert "would not let me pass on" in text(club.messages()[-1])
    assert club.sql("SELECT state, stale FROM tournaments") == [("finished", 0)]
