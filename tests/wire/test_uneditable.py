"""Each kind of message that is kept current, under each way in which Discord refuses to edit one."""

import pytest

from tests.support.english import say
from tests.wire.books import board_is_current, hand_is_current, sql
from tests.wire.people import Channel, custom_id, text, until
from tests.wire.process import GUILD, altered
from tests.wire.scenes import pair, solo

#: (status, code). The first refusal comes only for a message that is over an hour old.
FROZEN = [(429, 30046), (400, 20022), (403, 50005), (403, 50021), (400, 50068), (400, 50083)]


async def answered_long_ago(discord, interaction):
    discord.watchers.append(lambda _: setattr(discord, "backdate", 0))
    discord.backdate = 7200
    return await interaction.answer


async def test_a_board_is_replaced(discord, bot):
    for status, code in FROZEN:
        channel = Channel(discord, GUILD)
        ann = channel.person()
        old = await answered_long_ago(discord, await ann.slash("start"))
        await until(ann.hand)
        discord.expire_tokens()
        discord.fail("PATCH", f"channels/*/{old['id']}", status, code, retry_after=900, times=99)
        await ann.play()
        await until(lambda: old not in channel.boards() and board_is_current(channel))  # noqa: B023 - awaited at once


async def test_a_tournaments_notice_is_replaced_at_the_first_refusal(discord, bot):
    for status, code in [*FROZEN, (404, 10008)]:
        channel = Channel(discord, GUILD)
        old = await answered_long_ago(discord, await channel.person().slash("tournament"))
        await until(lambda: not sql("SELECT 1 FROM tournaments WHERE stale OR notice_id IS NULL"))
        before = discord.count(method="PATCH", status=status)
        discord.fail("PATCH", f"channels/*/{old['id']}", status, code, retry_after=900, times=99)
        await (await channel.person("Bob").click(old, custom_id(old, "Join"))).answer
        await until(lambda: channel.boards()[-1] is not old)  # noqa: B023 - awaited at once
        assert "Bob" in text(channel.boards()[-1])
        assert discord.count(method="PATCH", status=status) == before + 1
        await until(lambda: code == 10008 or old not in channel.boards())  # noqa: B023 - awaited at once


async def test_a_notice_that_automod_blocks_is_shown_without_names(discord, bot, channel):
    notice = await (await channel.person("Rude").slash("tournament")).answer
    await until(lambda: not sql("SELECT 1 FROM tournaments WHERE stale OR notice_id IS NULL"))
    discord.fail("PATCH", "channels/*", 400, 200000)
    await channel.person("Bob").click(notice, custom_id(notice, "Join"))
    await until(lambda: "Rude" not in text(notice))
    assert text(notice).count(say("name.unknown")) == 3


@pytest.mark.parametrize(("status", "code"), [(404, 10008), (400, 50083)])
async def test_a_click_on_a_hand_that_cannot_be_edited_brings_a_new_one(discord, bot, status, code):
    _, ann, _ = await solo(discord)
    old = ann.hand()
    discord.fail("POST", "interactions/*", status, code)
    assert await ann.play() is not old
    assert hand_is_current(ann)


async def test_an_old_hand_that_takes_no_more_edits_gives_way_to_a_ping(discord, process, channel):
    all_old = "from cogs.delivery import calls; calls._TIMEOUT, calls._OLD_MESSAGE = 1, 0"
    await process(
        command=altered(all_old, "from cogs.delivery.tables import ping; ping.QUIET_BEFORE_PING = 900")
    ).start()
    _, first, second = await pair(channel)
    discord.fail("PATCH", f"webhooks/*/{second.hand()['id']}", 429, 30046, retry_after=900, times=99)
    await first.play()
    await until(lambda: [ping["notified"] for ping in channel.pings()] == [[second.id]])


async def test_the_frozen_board_of_a_game_that_cannot_be_read_is_replaced_by_the_reason(discord, bot):
    channel, ann, old = await solo(discord)
    sql("UPDATE games SET record = 'x', version = version + 1")
    discord.fail("PATCH", "channels/*", 403, 50005, times=99)
    await ann.play()
    await until(lambda: list(map(text, channel.boards())) == [say("refused.unreadable")])
    assert old not in channel.boards()
    bot.lines[:] = [line for line in bot.lines if "is left as it is" not in line]
