"""Outages, sleep and wrong clocks, as a real process meets them. tests/bot/tables/test_clock.py has the arithmetic."""

import asyncio
import signal

from cogs.wording import words
from tests.wire.books import newest_table, sql
from tests.wire.people import Channel, text, until
from tests.wire.process import GUILD, MOVABLE_CLOCK, OTHER_GUILD, altered, set_clock_ahead
from tests.wire.scenes import pair, timeouts, turns_last

DAY = 24 * 3600


def moves_made(channel):
    return newest_table(channel).position.moves


async def test_a_servers_outage_holds_its_own_clocks_and_no_others_even_through_a_restart(discord, process, channel):
    bot = await process(command=altered(turns_last(8))).start()
    await pair(channel)
    await discord.gateway.take_down(GUILD)
    await pair(elsewhere := Channel(discord, OTHER_GUILD))
    await until(lambda: moves_made(elsewhere) == 1)
    await bot.kill()
    await bot.start()
    await until(lambda: moves_made(elsewhere) == 2)
    due = newest_table(channel).due_at
    assert moves_made(channel) == 0

    await discord.gateway.bring_back(GUILD)
    await until(lambda: newest_table(channel).due_at > due)
    assert moves_made(channel) == 0
    await until(lambda: moves_made(channel))


async def test_a_machine_that_sleeps_and_wakes_to_a_closed_link_times_nobody_out(discord, process, channel):
    bot = await process(command=altered(MOVABLE_CLOCK)).start()
    await pair(channel, clock=900)
    due = newest_table(channel).due_at
    bot.child.send_signal(signal.SIGSTOP)
    set_clock_ahead(8 * 3600)
    dropping = asyncio.create_task(discord.gateway.drop())
    await asyncio.sleep(0.2)
    bot.child.send_signal(signal.SIGCONT)
    await dropping
    await until(lambda: newest_table(channel).due_at != due)
    assert timeouts() == 0
    assert 0 <= newest_table(channel).due_at - due - 8 * 3600 < 120


async def test_a_turn_that_begins_after_a_jump_of_the_clock_still_runs_out(process, channel):
    await process(command=altered(MOVABLE_CLOCK, turns_last(2))).start()
    await until(lambda: sql("SELECT * FROM heartbeats"))
    set_clock_ahead(3 * DAY)
    await pair(channel)
    await until(timeouts)


async def with_a_daily_channel(process, channel, **settings):
    """A bot that is not running, and whose server has yet to get today's post."""
    bot = await process(**settings).start()
    await bot.kill()
    sql("INSERT INTO servers (guild_id, options, daily_channel_id) VALUES (?, '{}', ?)", GUILD, channel.id)
    return bot


async def test_a_stop_during_an_outage_at_discord_leaves_the_days_post_to_the_next_start(discord, process, channel):
    bot = await with_a_daily_channel(process, channel)
    discord.fail("POST", "channels/*", 502, times=99)
    await bot.start()
    await until(lambda: discord.count(status=502))
    bot.child.terminate()
    assert await bot.exit_status() == 0
    discord.mend()
    await bot.start()
    await until(lambda: sql("SELECT 1 FROM servers WHERE daily_posted"))
    assert len(channel.boards()) == 1


async def test_a_post_that_is_made_up_after_a_restart_is_in_the_servers_language(discord, process, channel):
    bot = await with_a_daily_channel(process, channel)
    discord.gateway.locales[GUILD], discord.gateway.guilds_follow_in = "de", 1
    await bot.start()
    (post,) = await until(channel.boards, 60)
    assert post["components"][0]["components"][0]["label"] == words("de")("button.play")


async def test_the_daily_post_goes_on_after_a_clock_that_was_a_year_fast_is_corrected(discord, process, channel):
    bot = await with_a_daily_channel(process, channel, command=altered(MOVABLE_CLOCK))
    for posts, ahead in (1, 365 * DAY), (2, 2 * DAY), (3, 3 * DAY):
        set_clock_ahead(ahead)
        await bot.start()
        await until(lambda: len(channel.boards()) == posts)  # noqa: B023 - awaited at once
        await bot.kill()
    assert len(set(map(text, channel.boards()))) == 3
