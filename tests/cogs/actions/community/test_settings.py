"""Private games, threads, a server's policy, invitations and the greeting."""

import discord
import pytest
from simcord.backend import serializers

from cogs.wording import words
from tests.support.club import NO_FORCED_PASS, private_answer, text
from tests.support.payloads import labels


def public(club, channel=None):
    return [message for message in club.messages(channel) if not message.ephemeral]


async def test_a_private_game_posts_nothing_costs_one_call_a_move_and_counts(club):
    await club.slash(club.ann, "start", private=True, level="easy")
    while club.round().turn is not None:
        before = len(club.env.http_requests)
        await club.turn(club.ann)
        assert len(club.env.http_requests) - before == 1
    assert public(club) == []
    assert club.sql("SELECT rating IS NOT NULL FROM results") == [(1,)]
    shared = (await club.ann.click(club.hand(club.ann), label="Share")).response
    assert not shared.ephemeral
    assert "**Ann**" in text(shared)
    assert labels(shared.components) == ["Play"]
    assert "Private game" in private_answer(await club.ann.click(club.hand(club.ann), label="Rematch"))
    assert "**Bob** to play" in text((await club.bob.click(shared, label="Play")).response)


async def test_private_can_be_a_persons_preference_or_a_servers_rule(club):
    await club.prefer(club.ann, private=True)
    assert "Private game" in private_answer(await club.slash(club.ann, "start"))
    await club.slash(club.member("Boss", manage_guild=True), "settings", private=True)
    assert "private in this server" in private_answer(await club.slash(club.bob, "start", private=False))
    assert public(club) == []


async def test_public_games_keep_to_the_named_channels_and_their_threads(club):
    boss, chat = club.member("Boss", manage_guild=True), club.guild.create_text_channel("chat")
    editor = (await boss.click((await club.slash(boss, "settings")).response, label="Channels and language")).response
    await boss.select(editor, [club.channel], custom_id="ft:channels")
    assert "Manage Server" in private_answer(await club.press(club.ann, editor, "ft:channels", [str(chat.id)]))
    for command in "host", "challenge":
        assert f"<#{club.channel.id}>" in private_answer(await club.slash(club.ann, command, channel=chat))
    assert "so this one is private" in private_answer(await club.slash(club.ann, "start", channel=chat))
    await club.env.bot.get_channel(club.channel.id).create_thread(name="side", type=discord.ChannelType.public_thread)
    assert not (await club.slash(club.ann, "host", channel=club.channel.threads[0])).response.ephemeral


@pytest.mark.slow
async def test_a_table_plays_in_its_own_thread_and_its_result_comes_back(club):
    await club.slash(club.member("Boss", manage_guild=True), "settings", thread=True)
    lobby = await club.table(club.ann, club.bob, **NO_FORCED_PASS)
    (thread,) = club.channel.threads
    assert f"<#{thread.id}>" in text(lobby)
    await club.env.advance_time(61)
    assert club.pings() == []
    assert len(club.boards(thread)) == 1
    assert len(public(club, thread)) == 2
    await club.finish(club.ann, club.bob)
    old_lobby, result = club.boards()
    assert "wins!" not in text(old_lobby)
    assert "wins!" in text(result)
    assert "wins!" in text(club.boards(thread)[0])


async def test_without_a_thread_the_table_plays_in_the_channel_and_says_why(club):
    club.env.inject_error("POST", "*/threads", status=400, code=160006)
    lobby = await club.table(club.ann, club.bob, thread=True)
    assert "to play" in text(lobby)
    assert any("as many active threads" in text(one) for one in club.messages())
    closed = club.guild.create_text_channel(
        "closed", overwrites={club.env.bot.user: discord.PermissionOverwrite(create_public_threads=False)}
    )
    opened = await club.slash(club.ann, "host", channel=closed, thread=True)
    assert "Create Public Threads" in text(opened.followups[-1])


@pytest.mark.slow
async def test_a_table_can_be_kept_for_an_invited_role_and_person(club):
    role = club.guild.create_role("Family", mentionable=True)
    cousin = club.guild.add_member(club.env.create_user("cousin"), roles=[role])
    opened = await club.slash(club.ann, "host", invite=role, invite_only=True)
    lobby = opened.response
    assert f"<@&{role.id}>" in text(opened.followups[-1])
    assert "only for those" in private_answer(await club.bob.click(lobby, label="Join"))
    await cousin.click(lobby, label="Join")
    assert "Only the host" in private_answer(await club.press(cousin, lobby, "ft:guests:1"))
    await club.ann.select((await club.click(club.ann, lobby, "guests")).response, [club.bob], custom_id="ft:invite:1")
    assert club.pings()[-1]._message.ping_user_ids == [club.bob.id]
    await club.bob.click(lobby, label="Join")
    await club.ann.click(lobby, label="Deal")
    assert club.round().players == 3
    assert club.sql("SELECT user_id FROM guests") == [(role.id,)]  # for any latecomer of that role
    await club.finish(club.ann, club.bob, cousin)
    assert club.sql("SELECT * FROM guests") == []


async def greeting(club):
    """Add the bot to the server, and return the first public message."""
    stored = club.env.backend.get_guild(club.guild.id)
    club.env.backend.emit(
        "GUILD_CREATE", {**serializers.guild_create_payload(club.env.backend, stored), "unavailable": None}
    )
    await club.env.settle()
    return public(club)[0]


async def test_a_server_is_greeted_once_with_a_play_button(club):
    for _ in range(2):
        await greeting(club)
    (hello,) = public(club)
    assert "**Ann** to play" in text((await club.ann.click(hello, label="Play")).response)


async def test_a_private_game_outlives_its_channel_and_is_carried_on_in_another(club):
    await club.slash(club.member("Boss", manage_guild=True), "settings", private=True)
    first = private_answer(await club.slash(club.ann, "start", club.guild.create_text_channel("doomed")))
    assert "private in this server" in first
    assert "Lay all your cards" in first
    await club.env.bot.get_channel(club.game("channel_id")).delete()
    await club.env.settle()
    await club.click(club.ann, (await club.slash(club.ann, "hand")).response, "bring")
    await club.finish(club.ann)
    assert len(club.results()) == 1


async def test_a_manager_picks_the_servers_language_from_the_greeting(club):
    hello = await greeting(club)
    assert "Manage Server" in private_answer(await club.pick(club.ann, hello, "greet", "de"))
    await club.pick(club.member("Boss", manage_guild=True), hello, "greet", "fr")
    assert labels(hello.components)[0] == words("fr")("button.play")
    assert words("fr")("row.closed", rank=7) in text((await club.slash(club.ann, "start")).response)
