"""A network that loses, delays and reorders, and a process that dies at the worst moment."""

import asyncio
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.support.club import NO_FORCED_PASS
from tests.support.english import say
from tests.support.payloads import labels
from tests.wire.books import board_is_current, hand_is_current, newest_table, sql, stored_round
from tests.wire.people import Channel, custom_id, text, until
from tests.wire.process import GUILD, altered
from tests.wire.scenes import QUICK_PINGS, all_quiet, pair, solo, timeouts, turns_last
from tests.wire.soak import soak


def kill_at(discord, bot, condition):
    """Kill the bot once Discord has taken such a message, and before Discord can reply."""

    def watch(message):
        if condition(message):
            discord.watchers.remove(watch)
            bot.child.kill()

    discord.watchers.append(watch)


@pytest.mark.parametrize(("turn", "outage"), [(6, 9), (30, 75)], ids=["unnoticed", "noticed"])
async def test_no_turn_runs_out_while_packets_are_silently_dropped(discord, process, channel, turn, outage):
    await process(command=altered(turns_last(turn))).start()
    await pair(channel)
    discord.gateway.flowing.clear()
    await asyncio.sleep(outage)
    due = newest_table(channel).due_at
    discord.gateway.flowing.set()
    assert timeouts() == 0
    await until(lambda: newest_table(channel).due_at > due, 90)
    assert timeouts() == 0
    await until(timeouts, 90)


async def test_time_for_which_the_database_refused_taps_is_given_back(process, channel):
    # Heartbeats are as far apart as in a long turn, so that none comes while the database is locked.
    await process(command=altered(turns_last(10), "clock._BEAT = (60.0, 7200.0)")).start()
    _, first, _ = await pair(channel)
    due = newest_table(channel).due_at
    with closing(sqlite3.connect("fantan.db", isolation_level=None, timeout=10)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        assert text(await first.play()) == say("refused.storage")
    await until(lambda: newest_table(channel).due_at > due)
    assert timeouts() == 0


async def test_a_crowd_holds_the_clock_of_whoever_it_kept_out_and_no_other(discord, process, channel):
    narrow = "from cogs.requests import admission, handler; handler.MOST_REQUESTS, admission._BEHIND = 4, 1e9"
    bot = await process(command=altered(turns_last(10), narrow)).start()
    board, first, _ = await pair(channel)
    _, _, waiting = await pair(other := Channel(discord, GUILD))
    due = newest_table(channel).due_at
    discord.fail("POST", "interactions/*", delay=2, times=4)
    for _ in range(4):
        await channel.person().click(board, "ft:rules")
    refused = [await first.click(first.hand(), first.moves()[0]), await waiting.slash("rules")]
    assert [text(await one.answer) for one in refused] == [say("refused.busy")] * 2
    await until(lambda: newest_table(other).position.moves)
    assert timeouts() == 1
    assert newest_table(channel).position.moves == 0
    assert newest_table(channel).due_at >= due + 10
    await until(lambda: newest_table(channel).position.moves)
    assert bot.log.count("told to try again") == 1


async def test_a_start_with_the_clock_a_day_fast_does_not_stretch_turns(process, channel):
    fast = "import datetime as d, discord; discord.utils.utcnow = lambda: d.datetime.now(d.UTC) + d.timedelta(days=1)"
    bot = await process().start()
    await until(lambda: sql("SELECT * FROM heartbeats"))
    await bot.kill()
    bot = await process(command=altered(fast)).start()
    await pair(channel, clock=30)
    await bot.kill()

    await process(command=altered(turns_last(2))).start()
    await pair(Channel(channel.discord, GUILD))
    await until(lambda: len(sql("SELECT DISTINCT game_id FROM seats WHERE timeouts OR away")) == 2)


async def test_a_hand_catches_up_after_a_reset(discord, bot, channel):
    _, first, second = await pair(channel)
    token = next(one.token for one in discord.interactions.values() if one.id == second.hand()["by"])
    discord.fail("PATCH", f"webhooks/*/{token}/messages/{second.hand()['id']}", lose="request", times=2)
    await first.play()
    await until(lambda: second.moves() and hand_is_current(second))
    assert discord.count(status=0) == 2


async def test_answers_that_land_out_of_order_leave_the_newest_hand(discord, process, channel):
    await process(command=altered(QUICK_PINGS)).start()  # all is not quiet while a ping is still to come
    _, first, second = await pair(channel)
    discord.fail("POST", "interactions/*", delay=1.5)
    slow = await first.click(first.hand(), first.moves()[0])
    await second.play()
    await slow.answer
    await until(lambda: first.moves() and hand_is_current(first))

    # In the opposite order, a slow edit by the bot lands on top of the answer to a click.
    discord.fail("PATCH", "webhooks/*", delay=1.5, times=2)
    landed, before = discord.count(method="PATCH"), len(stored_round(channel).history)
    await first.play()
    await until(lambda: len(stored_round(channel).history) > before)
    await (await second.click(second.hand(), f"ft:hand:{newest_table(channel).id}")).answer
    await second.play()
    await until(lambda: discord.count(method="PATCH") >= landed + 3)
    await all_quiet()
    await until(lambda: hand_is_current(first) and hand_is_current(second) and board_is_current(channel))


async def test_a_lost_response_doubles_no_board_lobby_or_ping(discord, process):
    await process(command=altered(QUICK_PINGS)).start()
    for command in "start", "host":
        channel = Channel(discord, GUILD)
        discord.fail("POST", "interactions/*", lose="response")
        await (await channel.person().slash(command)).answer
        await all_quiet()
        assert len(channel.public()) == 1

    channel, ann, board = await solo(discord)
    await discord.delete(board)
    discord.fail("POST", "channels/*", lose="response")
    await ann.play()
    await until(channel.boards)
    await ann.play()
    await all_quiet()
    assert len(channel.public()) == 1
    assert board_is_current(channel)

    channel = Channel(discord, GUILD)
    discord.fail("POST", "channels/*", lose="response")
    _, first, second = await pair(channel)
    await until(channel.pings)
    await first.play()  # before the post is tried again
    await until(lambda: [ping["notified"] for ping in channel.pings()] == [[second.id]])
    await all_quiet()
    assert len(channel.public()) == 2
    assert discord.count(status=0) == 4


@pytest.mark.parametrize("what", ["first board", "lobby", "moved board", "posted board", "ping"])
async def test_a_kill_just_after_posting_doubles_nothing(discord, process, channel, what):
    bot, ann = await process(command=altered(QUICK_PINGS)).start(), channel.person()
    if what == "ping":
        people = [ann, channel.person("Bob")]
        lobby = await channel.lobby(people, **NO_FORCED_PASS)
        kill_at(discord, bot, lambda message: message["notified"])
        await ann.click(lobby, custom_id(lobby, "Deal"))
    else:
        old = await ann.start() if what in ("moved board", "posted board") else None
        await all_quiet()
        kill_at(discord, bot, lambda message: message["embeds"] and message is not old)
        if what == "posted board":
            await discord.delete(old)
            await ann.click(ann.hand(), ann.moves()[0])
        else:
            await channel.chat(5 if old else 0)
            await ann.slash({"first board": "start", "lobby": "host", "moved board": "hand"}[what])
    await bot.exit_status()
    await bot.start()
    await all_quiet()
    assert [int(board["id"]) for board in channel.boards()] == [sql("SELECT board_id FROM games")[0][0]]
    assert board_is_current(channel)
    assert len(channel.pings()) == (what == "ping")
    assert sql("SELECT delivery FROM games") == [('{"alerted": true}' if what == "lobby" else None,)]


async def test_sigterm_answers_a_click_that_is_still_waiting_for_a_cpu(process, channel):
    stuck = "import asyncio; from bot.tables import cpu_turns; cpu_turns.play_on = lambda *_: asyncio.sleep(60)"
    bot = await process(command=altered(stuck)).start()
    asked = await channel.person().slash("start")
    await until(lambda: asked.deferred)
    bot.child.send_signal(signal.SIGTERM)
    assert await bot.exit_status(30) == 0
    assert [text(message) for message in channel.messages.values()] == [say("refused.restarting")]
    assert channel.public() == []


async def test_clicks_just_after_log_in_are_all_served(discord, process):
    bot = await process().start()
    games = [await solo(discord) for _ in range(10)]
    await bot.kill()
    sql("UPDATE games SET stale = 1")
    await bot.start()
    answers = await asyncio.gather(*(ann.play() for _, ann, _ in games))
    assert all(labels(answer["components"]) for answer in answers)
    assert sql("SELECT DISTINCT version FROM games") == [(1,)]


async def test_a_short_soak_leaves_true_boards_and_hands_and_charges_nobody_for_an_outage(discord, process):
    report = await soak(discord, process, lives=3, seconds=6, seed=1)
    assert report["moves"] > 0
