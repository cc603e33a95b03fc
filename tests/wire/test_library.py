"""The private parts of discord.py that delivery relies on, tried on a bot in this process.

If one of these fails after an upgrade, the library has changed under `bot/internals`.
"""

import asyncio

import pytest
from discord import Embed

from bot.app import create_bot, use_addresses
from bot.runtime.settings import Settings
from cogs.delivery.failures import CallFailed, Failure
from cogs.jobs.gateway_check import GatewayCheck
from cogs.screens.common.parts import Screen
from tests.wire.gateway import TOKEN
from tests.wire.people import CREATE_THREADS, EMBED_LINKS, Channel, text, until
from tests.wire.process import GUILD


@pytest.fixture
async def handler(discord, monkeypatch):
    discord.gateway.guilds.add(GUILD)
    monkeypatch.setenv("DISCORD_API_URL", discord.api_url)
    monkeypatch.setenv("DISCORD_GATEWAY_URL", discord.gateway.url)
    monkeypatch.setenv("EXPERT", "off")
    async with create_bot() as bot:
        running = asyncio.create_task(bot.start(TOKEN))
        await until(lambda: bot.connected and bot.get_guild(GUILD))
        yield bot.get_cog("ButtonRouter")._handler
    await asyncio.gather(running, return_exceptions=True)
    monkeypatch.undo()
    use_addresses(Settings())


@pytest.fixture
def serve(handler, monkeypatch):
    """Has a person's next command carried out by `action`, and gives what that returned."""

    async def serve(person, action):
        done = asyncio.Future()

        async def attempt(request, _usual):
            try:
                done.set_result(await action(request))
            except CallFailed as failed:
                done.set_result(failed.kind)
            return "done"

        monkeypatch.setattr(handler, "_attempt", attempt)
        await person.slash("rules")
        return await asyncio.wait_for(done, 30)

    return serve


async def same(request):
    return request


async def test_channel_access_says_what_the_bot_can_do(discord, serve, channel):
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
        access = (await serve(where.person(), same)).access
        names = ("shows_board", "can_post", "can_open_thread", "tokens_only", "private_only")
        assert " ".join(name for name in names if getattr(access, name)) == expected


async def test_a_caller_has_their_roles_and_thread_though_none_is_cached(serve, channel):
    ann = channel.thread().person()
    ann.roles = [7, 9]
    caller = (await serve(ann, same)).caller
    assert caller.roles == {7, 9}
    assert caller.parent_id == channel.id


async def test_a_thread_is_opened_once_or_refused_with_the_reason(discord, serve, channel):
    async def open_thread(request):
        return await request.open_thread((await request.reply.public(Screen("A table"))).message_id, "x" * 150)

    discord.threads_left = 1
    discord.fail("POST", "channels/*/threads", lose="response")
    assert await serve(channel.person(), open_thread) == int(channel.public()[0]["id"])
    assert await serve(channel.person(), open_thread) is Failure.THREAD_LIMIT
    channel.app_permissions &= ~CREATE_THREADS
    for where in channel, Channel.user_install(discord):
        assert await serve(where.person(), open_thread) is Failure.FORBIDDEN
    assert discord.count(area="channels") == 3


async def test_no_interaction_sends_a_sixth_follow_up(discord, serve):
    async def keep_talking(request):
        for number in range(9):
            await request.reply.private(str(number))

    group = Channel.group_dm(discord)
    assert await serve(group.person(), keep_talking) is Failure.EXPIRED
    assert list(map(text, group.messages.values())) == list("012345")


async def test_a_token_works_without_its_interaction(handler, serve, channel):
    async def answer(request):
        return request.interaction.token, (await request.reply.public(Screen("Hello"))).message_id

    token, message_id = await serve(channel.person(), answer)
    assert (await handler._context.calls.read_back(handler._context.calls.revive(token, channel.id))).id == message_id


async def test_the_gateway_is_alive_only_while_heartbeats_are_answered(discord, handler, monkeypatch):
    monkeypatch.setattr("cogs.jobs.gateway_check._GAP", 0)
    link = GatewayCheck(handler.bot)
    assert await link.alive()
    monkeypatch.setattr("cogs.jobs.gateway_check._PATIENCE", 0.3)
    discord.gateway.flowing.clear()
    await asyncio.sleep(0.1)  # let an answer that was already sent arrive
    assert not await link.alive()
    discord.gateway.flowing.set()


async def test_admission_is_crowded_for_a_moment_after_it_turns_someone_away(handler, channel, monkeypatch):
    seen = []
    monkeypatch.setattr(handler._capacity, "in_use", handler._capacity._size)
    monkeypatch.setattr(
        handler.bot.services.clock, "note_turned_away", lambda _user_id: seen.append(handler._admission.crowded)
    )
    assert not handler._admission.crowded
    await (await channel.person().slash("rules")).answer
    assert seen == [True]
    await until(lambda: not handler._admission.crowded)


async def test_a_mistake_in_a_call_is_not_taken_for_an_unreadable_reply(handler, channel):
    with pytest.raises(TypeError, match="Cannot mix"):
        await handler._context.calls.make(
            handler.bot.get_partial_messageable(channel.id).send(embed=Embed(), embeds=[])
        )
