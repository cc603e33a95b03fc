"""The private parts of discord.py that delivery relies on, tried on a bot in this process.

If one of these fails after an upgrade, the library has changed under `bot/internals`.
"""

import asyncio

import pytest
from discord import Embed

from bot.app import create_bot, use_addresses
from bot.settings import Settings
from cogs.delivery.calls import CallFailed, Failure
from cogs.delivery.link import Link
from cogs.screens.parts import Screen
from tests.wire.gateway import TOKEN
from tests.wire.people import CREATE_THREADS, EMBED_LINKS, Channel, text, until
from tests.wire.process import GUILD


@pytest.fixture
async def desk(discord, monkeypatch):
    discord.gateway.guilds.add(GUILD)
    monkeypatch.setenv("DISCORD_API_URL", discord.api_url)
    monkeypatch.setenv("DISCORD_GATEWAY_URL", discord.gateway.url)
    monkeypatch.setenv("EXPERT", "off")
    async with create_bot() as bot:
        running = asyncio.create_task(bot.start(TOKEN))
        await until(lambda: bot.connected and bot.get_guild(GUILD))
        yield bot.get_cog("Events")._desk
    await asyncio.gather(running, return_exceptions=True)
    monkeypatch.undo()
    use_addresses(Settings(_env_file=None))


@pytest.fixture
def serve(desk, monkeypatch):
    """Has a person's next command carried out by `action`, and gives what that returned."""

    async def serve(person, action):
        done = asyncio.Future()

        async def attempt(ask, _usual):
            try:
                done.set_result(await action(ask))
            except CallFailed as failed:
                done.set_result(failed.kind)
            return "done"

        monkeypatch.setattr(desk, "_attempt", attempt)
        await person.slash("rules")
        return await asyncio.wait_for(done, 30)

    return serve


async def same(ask):
    return ask


async def test_a_place_says_what_the_bot_can_do(discord, serve, channel):
    unlinked = Channel(discord, GUILD)
    unlinked.app_permissions &= ~EMBED_LINKS
    cases = [
        (channel, "shows_board can_post can_open_thread"),
        (channel.thread(), "shows_board can_post"),
        (unlinked, "can_open_thread"),
        (Channel.bot_dm(discord), "shows_board can_post"),
        (channel.private_thread(), "shows_board tokens_only"),
        (Channel.without_bot_scope(discord), "shows_board tokens_only"),
        (Channel.user_install(discord), "shows_board tokens_only"),
        (Channel.group_dm(discord), "shows_board tokens_only"),
        (Channel.user_install(discord, external_apps=False), "tokens_only private_only"),
    ]
    for where, expected in cases:
        place = (await serve(where.person(), same)).place
        names = ("shows_board", "can_post", "can_open_thread", "tokens_only", "private_only")
        assert " ".join(name for name in names if getattr(place, name)) == expected


async def test_a_caller_has_their_roles_and_thread_though_none_is_cached(serve, channel):
    ann = channel.thread().person()
    ann.roles = [7, 9]
    caller = (await serve(ann, same)).caller
    assert caller.roles == {7, 9}
    assert caller.parent_id == channel.id


async def test_a_thread_is_opened_once_or_refused_with_the_reason(discord, serve, channel):
    async def open_thread(ask):
        return await ask.open_thread((await ask.reply.public(Screen("A table"))).message_id, "x" * 150)

    discord.threads_left = 1
    discord.fail("POST", "channels/*/threads", lose="response")
    assert await serve(channel.person(), open_thread) == int(channel.public()[0]["id"])
    assert await serve(channel.person(), open_thread) is Failure.THREAD_LIMIT
    channel.app_permissions &= ~CREATE_THREADS
    for where in channel, Channel.user_install(discord):
        assert await serve(where.person(), open_thread) is Failure.FORBIDDEN
    assert discord.count(area="channels") == 3


async def test_no_interaction_sends_a_sixth_follow_up(discord, serve):
    async def chatter(ask):
        for number in range(9):
            await ask.reply.private(str(number))

    group = Channel.group_dm(discord)
    assert await serve(group.person(), chatter) is Failure.EXPIRED
    assert list(map(text, group.messages.values())) == list("012345")


async def test_a_token_works_without_its_interaction(desk, serve, channel):
    async def answer(ask):
        return ask.interaction.token, (await ask.reply.public(Screen("Hello"))).message_id

    token, message_id = await serve(channel.person(), answer)
    assert (await desk.calls.read_back(desk.calls.revive(token, channel.id))).id == message_id


async def test_the_link_is_alive_only_while_heartbeats_are_answered(discord, desk, monkeypatch):
    monkeypatch.setattr("cogs.delivery.link._GAP", 0)
    link = Link(desk.bot)
    assert await link.alive()
    monkeypatch.setattr("cogs.delivery.link._PATIENCE", 0.3)
    discord.gateway.flowing.clear()
    await asyncio.sleep(0.1)  # let an answer that was already sent arrive
    assert not await link.alive()
    discord.gateway.flowing.set()


async def test_the_door_is_crowded_for_a_moment_after_it_turns_someone_away(desk, channel, monkeypatch):
    seen = []
    monkeypatch.setattr(desk._capacity, "_free", 0)
    monkeypatch.setattr(desk.services.clock, "note_turned_away", lambda _user_id: seen.append(desk._door.crowded))
    assert not desk._door.crowded
    await (await channel.person().slash("rules")).answer
    assert seen == [True]
    await until(lambda: not desk._door.crowded)


async def test_a_mistake_in_a_call_is_not_taken_for_an_unreadable_reply(desk, channel):
    with pytest.raises(TypeError, match="Cannot mix"):
        await desk.calls.make(desk.bot.get_partial_messageable(channel.id).send(embed=Embed(), embeds=[]))
