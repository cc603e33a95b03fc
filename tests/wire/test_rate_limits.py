"""Rate limits with long windows, as a host meets them on the first day."""

import asyncio
import json
import re

import pytest
from discord import Client, Intents, RateLimited

from bot.internals import connection, endpoints, rate_limits
from bot.render.emojis import EMOJIS
from tests.wire.books import board_is_current
from tests.wire.gateway import TOKEN
from tests.wire.people import Channel, custom_id, text, until
from tests.wire.process import GUILD


@pytest.fixture
async def client(discord):
    connection.set_addresses(discord.api_url, discord.gateway.url)
    async with Client(intents=Intents(guilds=True), max_ratelimit_timeout=30) as client:
        await client.login(TOKEN)
        yield client
    connection.set_addresses(connection.DISCORDS_API, connection.DISCORDS_GATEWAY)


async def start_threads(client, channel, count):
    """Start `count` threads at once, and return the error for each, or None."""
    await channel.chat(count)
    calls = (endpoints.start_thread(client, channel.id, int(one["id"]), "table") for one in channel.public()[-count:])
    return await asyncio.wait_for(asyncio.gather(*calls, return_exceptions=True), 25)


async def test_discord_py_by_itself_still_refuses_a_bucket_that_has_requests_left(client, channel):
    """When this fails, `bot.internals.rate_limits` may be needed no more."""
    assert await start_threads(client, channel, 1) == [None]
    (refusal,) = await start_threads(client, channel, 1)
    assert isinstance(refusal, RateLimited)


async def test_a_long_window_is_used_to_its_last_request_and_no_further(discord, client, channel):
    rate_limits.use_whole_buckets(client, 30)
    discord.buckets["threads"] = (20, 300.0)
    outcomes = await start_threads(client, channel, 23)
    assert outcomes.count(None) == 20
    assert len(discord.threads) == 20
    assert [round(refusal.retry_after, -2) for refusal in outcomes if refusal] == [300] * 3
    assert await start_threads(client, Channel(discord, GUILD), 1) == [None]
    assert discord.count(status=429) == 0


async def test_a_short_window_is_waited_out_with_no_429(discord, client, channel):
    rate_limits.use_whole_buckets(client, 30)
    discord.buckets["threads"] = (5, 1.0)
    assert await start_threads(client, channel, 13) == [None] * 13
    assert discord.count(status=429) == 0


async def test_a_call_that_lands_in_the_next_window_opens_that_one(discord, client, channel):
    rate_limits.use_whole_buckets(client, 30)
    discord.buckets["threads"] = (3, 1.0)
    await start_threads(client, channel, 2)
    discord.buckets["threads"] = (3, 300.0)
    discord.fail("POST", "*/threads", delay=1.2)
    await start_threads(client, channel, 1)
    assert await start_threads(client, channel, 2) == [None, None]


async def test_a_call_that_fails_before_any_limit_is_known_holds_up_no_other(discord, client, channel):
    rate_limits.use_whole_buckets(client, 30)
    discord.fail("POST", "*/threads", 503, times=2)
    assert (await start_threads(client, channel, 5)).count(None) == 3


async def begin_tournament(channel, entrants):
    people = [channel.person(f"Player {number}") for number in range(entrants)]
    notice = await (await people[0].slash("tournament", rounds=1)).answer
    for person in people[1:]:
        await (await person.click(notice, custom_id(notice, "Join"))).answer
    await (await people[0].click(notice, custom_id(notice, "Start"))).answer


async def test_four_tables_get_four_threads_and_so_does_the_next_host(discord, bot, channel):
    await begin_tournament(channel, 16)
    await until(lambda: len(discord.threads) == 4)
    await channel.table([channel.person("Ann"), channel.person("Bob")], thread=True)
    assert len(discord.threads) == 5


async def test_a_table_that_gets_no_thread_plays_in_the_channel_and_the_log_says_so(discord, bot, channel):
    discord.buckets["threads"] = (1, 300.0)
    await begin_tournament(channel, 8)
    await until(lambda: "table 2 plays in the channel" in bot.log and len(channel.boards()) == 2)
    assert len(discord.threads) == 1
    assert discord.count(status=429) == 0


def has_emojis(message):
    return bool(re.search(r"<:\w+:\d+>", json.dumps([message["components"], message["embeds"]])))


async def test_a_new_application_uploads_all_that_each_window_allows_while_a_game_keeps_its_look(
    discord, process, channel
):
    discord.emojis.clear()
    discord.buckets["emojis"] = (half := (len(EMOJIS) + 1) // 2, 40.0)
    bot = await process().start()
    await until(lambda: f"{len(EMOJIS) - half} emojis wait" in bot.log)
    assert len(discord.emojis) == half
    ann = channel.person()
    board = await ann.start()
    await until(lambda: len(discord.emojis) == len(EMOJIS), 70)
    assert discord.count(status=429) == 0

    await bot.kill()
    await bot.start()
    await ann.play()
    await until(lambda: board_is_current(channel))
    assert "[" in text(ann.hand())
    assert not has_emojis(ann.hand())
    assert not has_emojis(board)
    bob = Channel(discord, GUILD).person("Bob")
    assert has_emojis(await bob.start())
    assert has_emojis(bob.hand())
