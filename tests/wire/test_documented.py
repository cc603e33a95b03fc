"""Refusals that Discord's docs describe: of uploads, of emojis, and by rate limit."""

import asyncio
import json
import re

import pytest

from bot.render.emojis import EMOJIS
from tests.support.english import say
from tests.wire.books import board_is_current, hand_is_current, sql
from tests.wire.people import ATTACH_FILES, text, until
from tests.wire.process import OTHER_GUILD, altered
from tests.wire.scenes import all_quiet, solo


async def test_a_game_goes_on_without_pictures_where_uploads_are_limited(discord, bot, channel):
    discord.fail("*", "*", 400, 400001, uploads=True, times=99)
    ann = channel.person()
    board = await ann.start()
    await ann.play()
    await until(lambda: board_is_current(channel))
    assert "image" not in board["embeds"][0]
    assert discord.count(status=400) == 1


async def test_without_attach_files_no_upload_is_tried_even_after_a_restart(discord, bot, channel):
    channel.app_permissions &= ~ATTACH_FILES
    discord.fail("*", "*", 403, 50013, uploads=True, times=99)
    ann = channel.person()
    await ann.start()
    await ann.play()
    await all_quiet()
    await bot.kill()
    sql("UPDATE games SET stale = 1")
    await bot.start()
    await all_quiet()
    assert board_is_current(channel)
    assert discord.count(status=403) == 0
    assert discord.count(method="PATCH", area="channels") == 1


async def test_a_slow_upload_delays_only_the_picture(discord, bot, channel):
    discord.fail("POST", "interactions/*", delay=4, uploads=True)
    ann = channel.person()
    board = await ann.start()
    await until(lambda: board.get("files") and discord.count(status=400))
    assert channel.boards() == [board]
    assert hand_is_current(ann)


async def test_a_board_whose_uploads_hang_is_drawn_without_them(discord, process):
    await process(command=altered("from cogs.delivery import calls; calls._UPLOAD_TIMEOUT = 1")).start()
    channel, ann, _ = await solo(discord)
    discord.fail("*", "*", delay=600, uploads=True, times=99)
    await ann.play()
    await until(lambda: board_is_current(channel))


def emojis_in(message):
    return set(re.findall(r"<:\w+:(\d+)>", json.dumps(message["components"])))


@pytest.mark.parametrize("refused", [True, False], ids=["refused", "silently broken"])
async def test_a_deleted_emoji_loses_no_hand_and_is_made_again(discord, process, refused):
    soon = "from cogs.delivery import emojis; emojis._RECHECK_AFTER = 1"
    await process(command=altered() if refused else altered(soon)).start()
    _, ann, _ = await solo(discord)
    deleted = emojis_in(ann.hand())
    discord.emojis[:] = [emoji for emoji in discord.emojis if emoji["id"] not in deleted]
    if refused:
        discord.fail("POST", "interactions/*", 400, 50035, message="Invalid Form Body: Invalid emoji")
    assert await ann.play() is ann.hand()
    assert hand_is_current(ann)
    assert discord.count(status=400) == refused
    await until(lambda: len(discord.emojis) == len(EMOJIS))
    await (await ann.slash("hand")).answer
    assert emojis_in(ann.hand())
    assert emojis_in(ann.hand()) <= {emoji["id"] for emoji in discord.emojis}
    assert discord.count(method="POST", area="applications") == len(deleted)


async def test_two_processes_upload_each_emoji_once_through_rate_limits_while_play_goes_on(discord, process, channel):
    discord.emojis.clear()
    discord.buckets["emojis"] = (50, 3.0)
    discord.fail("POST", "applications/*/emojis", 429, retry_after=31, times=2)
    first = await process(shard_count=2, shard_ids=0).start()
    await process(shard_count=2, shard_ids=1).start(OTHER_GUILD)
    ann = channel.person()
    await ann.start()
    await ann.play()
    assert "text stands in" in first.log
    await until(lambda: len(discord.emojis) == len(EMOJIS), 90)
    assert sorted(emoji["name"] for emoji in discord.emojis) == sorted(EMOJIS)


async def test_giving_up_on_a_call_during_a_global_rate_limit_holds_up_no_other(discord, process):
    impatient = "from cogs.delivery import calls; calls._TIMEOUT = calls._UPLOAD_TIMEOUT = 2"
    await process(command=altered(impatient)).start()
    channel, ann, _ = await solo(discord)
    discord.expire_tokens()
    discord.fail("PATCH", "channels/*", 429, **{"retry_after": 20, "global": True})
    await ann.play()
    await until(lambda: board_is_current(channel))
    assert discord.count(status=429) == 1


@pytest.mark.parametrize(("retry_after", "times"), [(0.01, 5), (900, 1)])
async def test_an_old_board_that_may_be_edited_no_more_is_replaced(discord, bot, channel, retry_after, times):
    ann = channel.person()
    discord.watchers.append(lambda _: setattr(discord, "backdate", 0))
    asked = await ann.slash("start")
    discord.backdate = 7200
    old = await asked.answer
    await until(ann.hand)
    discord.expire_tokens()
    discord.fail("PATCH", f"channels/*/{old['id']}", 429, 30046, retry_after=retry_after, times=99)
    await ann.play()
    await until(lambda: old not in channel.boards() and board_is_current(channel))
    assert discord.count(status=429) == times


async def test_an_apology_after_a_public_deferral_is_private(discord, process, channel):
    slow = (
        "import asyncio; from cogs.delivery import reply; reply.DEFER_AFTER = 0; from bot.community import profiles; "
        "profiles.Profiles.refresh_name = lambda *_: asyncio.sleep(0.1)"
    )
    await process(command=altered(slow)).start()
    discord.fail("PATCH", "webhooks/*", lose="request", times=2)
    asked = await channel.person().slash("stats")
    await until(lambda: say("refused.undelivered") in map(text, channel.messages.values()))
    await until(lambda: not channel.public())
    assert asked.deferred
    assert len(channel.messages) == 1


async def test_a_flood_of_clicks_is_turned_away_in_private_and_changes_nothing(discord, process):
    await process(command=altered("from cogs.requests import handler; handler.MOST_REQUESTS = 4")).start()
    channel, ann, board = await solo(discord)
    discord.fail("POST", "interactions/*", delay=1, times=4)
    clicks = [await channel.person().click(board, "ft:rules") for _ in range(30)]
    answers = await asyncio.gather(*(click.answer for click in clicks))
    assert 0 < sum(text(answer) == say("refused.busy") for answer in answers) < 30
    assert channel.public() == [board]
    await ann.play()
    assert hand_is_current(ann)
