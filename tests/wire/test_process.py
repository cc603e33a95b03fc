import asyncio
import signal
import socket
import sqlite3
import time
from contextlib import closing

import aiohttp
import pytest

from tests.wire.books import board_is_current, sql, stored_round
from tests.wire.crashes import crash_repeatedly
from tests.wire.gateway import TOKEN
from tests.wire.people import custom_id, text, until
from tests.wire.process import FANTAN, GUILD, altered


async def test_kill_9_loses_no_shown_move_and_every_game_finishes(discord, process):
    report = await crash_repeatedly(discord, process(), kills=4, seed=1)
    assert report["games finished"] > 0


async def test_twenty_simultaneous_clicks_on_one_hand_make_one_move(bot, channel):
    ann = channel.person()
    await ann.start()
    hand, moves = ann.hand(), ann.moves()
    clicks = [await ann.click(hand, moves[number % len(moves)]) for number in range(20)]
    await asyncio.gather(*(click.answer for click in clicks))
    assert sql("SELECT version FROM games") == [(1,)]
    assert len(stored_round(channel).history) == 2


async def test_simultaneous_starts_open_one_game_and_simultaneous_joins_fill_one_seat(bot, channel):
    ann = channel.person()
    answers = await asyncio.gather(*[(await ann.slash("start")).answer for _ in range(5)])
    assert sum("already have a game" in text(answer) for answer in answers) == 4

    lobby = await channel.lobby([channel.person(f"P{seat}") for seat in range(7)])
    joins = [await channel.person(name).click(lobby, custom_id(lobby, "Join")) for name in ("Bob", "Cy")]
    answers = await asyncio.gather(*(join.answer for join in joins))
    assert sum("table is full" in text(answer) for answer in answers) == 1
    assert sql("SELECT count(*) FROM seats GROUP BY game_id ORDER BY game_id") == [(2,), (8,)]


async def test_sigterm_finishes_the_move_in_flight_and_exits_in_time(discord, bot, channel):
    ann = channel.person()
    await ann.start()
    discord.fail("POST", "interactions/*", delay=1.5)
    click = await ann.click(ann.hand(), ann.moves()[0])
    await until(lambda: stored_round(channel).history)
    bot.child.send_signal(signal.SIGTERM)
    await until(lambda: "Stopping" in bot.log)
    assert "restarting" in text(await (await ann.slash("hand")).answer)
    assert await bot.exit_status(10) == 0
    assert click.answer.done()
    assert board_is_current(channel)
    assert sql("SELECT stale FROM games") == [(0,)]


async def test_ctrl_c_is_an_orderly_stop_where_the_event_loop_takes_no_signals(process):
    as_on_windows = (
        "import asyncio, sys; sys.modules['uvloop'] = None; "
        "asyncio.SelectorEventLoop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler"
    )
    bot = await process(command=altered(as_on_windows)).start()
    bot.child.send_signal(signal.SIGINT)
    assert await bot.exit_status() == 0
    assert "Stopping" in bot.log


async def test_sigterm_does_not_wait_for_a_discord_that_hangs(discord, bot, channel):
    ann = channel.person()
    await ann.start()
    discord.fail("PATCH", "*", delay=60)
    await ann.play()
    bot.child.send_signal(signal.SIGTERM)
    assert await bot.exit_status(10) == 0
    assert sql("SELECT stale FROM games") == [(1,)]


@pytest.mark.parametrize("where", ["rest", "gateway"])
async def test_a_rejected_token_exits_78_without_being_printed(discord, process, where):
    token = "not.the.token" if where == "rest" else TOKEN
    discord.gateway.reject_with = 4004
    bot = process(discord_token=token)
    await bot.launch()
    assert await bot.exit_status() == 78
    assert "DISCORD_TOKEN" in bot.log
    assert token not in bot.log


async def test_check_prints_an_invite_link_with_the_least_permissions(process):
    checking = process(command=(FANTAN, "check"), discord_token=f"  Bot {TOKEN} ")
    await checking.launch()
    assert await checking.exit_status() == 0
    assert f"client_id=4242&scope=bot+applications.commands&permissions={2**38 + 2**35 + 52224}" in checking.log


async def test_the_last_log_ins_of_the_day_are_never_used(discord, process):
    discord.log_ins_left = 3
    bot = process()
    await bot.launch()
    await until(lambda: "Few of today's log-ins are left" in bot.log)
    assert not discord.gateway.sessions


async def test_logs_and_health_pages_tell_a_host_what_is_going_on(discord, process, channel, tmp_path):
    with closing(socket.create_server(("127.0.0.1", 0))) as probe:
        port = probe.getsockname()[1]
    bot = await process(health_port=port, log_level="debug").start()
    await channel.person().start()

    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
        health = await session.get("/healthz")
        assert health.status == 200
        assert await health.json() == {"gateway": True, "database": True}
        assert "fantan_request_seconds_bucket" in await (await session.get("/metrics")).text()
        sql("ALTER TABLE alembic_version RENAME TO hidden")
        health = await session.get("/healthz")
        assert health.status == 503
        assert await health.json() == {"gateway": True, "database": False}
    for expected in (
        f"Database: {tmp_path / 'fantan.db'}",
        "oauth2/authorize",
        f"Game {sql('SELECT id FROM games')[0][0]} opened",
    ):
        assert expected in bot.log
    assert not any(secret in bot.log for secret in (TOKEN, *discord.interactions))


async def test_a_dropped_gateway_resumes_and_play_goes_on(discord, bot, channel):
    ann = channel.person()
    await ann.start()
    await discord.gateway.drop()
    await until(lambda: discord.gateway.resumes and discord.gateway.connected(GUILD))
    await ann.play()
    await until(lambda: board_is_current(channel))
    assert len(stored_round(channel).history) == 2
    await until(lambda: sql("SELECT * FROM outages"))


@pytest.mark.parametrize("trouble", ["locked", "full"])
async def test_a_locked_or_full_database_is_reported_in_time_and_play_resumes(bot, channel, trouble):
    resource = pytest.importorskip("resource")
    ann = channel.person()
    await ann.start()
    await until(lambda: sql("SELECT 1 FROM games WHERE board_id AND NOT stale"))
    with closing(sqlite3.connect("fantan.db", isolation_level=None)) as intruder:
        if trouble == "locked":
            intruder.execute("BEGIN IMMEDIATE")
        else:
            resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        click = await ann.click(ann.hand(), ann.moves()[0])
        assert "no move was made" in text(await click.answer)
        assert time.monotonic() - click.sent_at < 3  # Discord's deadline, which a deferral must not hide
    resource.prlimit(bot.child.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert stored_round(channel).history == ()
    await ann.play()
    assert len(stored_round(channel).history) == 2
