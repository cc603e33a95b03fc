"""`fantan`, which runs the bot."""

import argparse
import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Coroutine
from typing import Any

from bot.app import FanTanBot, create_bot
from bot.cli.exits import Stop
from bot.cli.failures import explained
from bot.cli.logs import start_logging
from bot.cli.token import ask_for_token, log_in, require_token
from bot.cli.unreachable import GatewayUnreachable, discord_explained
from bot.runtime import installs, last_database, wiped_disks
from bot.runtime.settings import load_settings
from bot.runtime.single_copy import AlreadyRunning, ShardLock
from db.storage.copies import Copies
from db.storage.urls import sqlite_path

log = logging.getLogger(__name__)


@explained()
def run(_args: argparse.Namespace) -> None:
    settings = load_settings()
    if settings.discord_token is None and sys.stdin is not None and sys.stdin.isatty():
        ask_for_token()
        settings = load_settings()
        if settings.discord_token is None:
            print("No token was given, so the bot was not started. To play without one: fantan demo (or make demo)")
            return
    token, settings = require_token(settings), last_database.found(settings)
    start_logging(settings)
    if warning := wiped_disks.require_lasting(settings):
        log.warning("%s", warning)
    if (path := sqlite_path(settings.database_url)) and (warning := Copies(path, settings.backup_dir).loss_warning()):
        log.warning("%s", warning)
    bot = create_bot(settings)
    with discord_explained(settings):
        _run_loop(_serve(bot, token))


def _run_loop(main: Coroutine[Any, Any, None]) -> None:
    """Run on uvloop where it is installed: it wakes from the database's threads in half the time."""
    try:
        import uvloop
    except ImportError:
        asyncio.run(main)
    else:
        uvloop.run(main)


async def _serve(bot: FanTanBot, token: str) -> None:
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(stop_signal, stopping.set)
        except NotImplementedError:  # Windows
            signal.signal(stop_signal, lambda *_: loop.call_soon_threadsafe(stopping.set))
    shard_lock = ShardLock(bot.settings)
    async with bot:
        tasks = [asyncio.create_task(_connect(bot, token, shard_lock)), asyncio.create_task(stopping.wait())]
        try:
            await _first_of(tasks)
            log.info("Stopping, once the moves in flight are finished")
        except AlreadyRunning as error:
            raise Stop(str(error)) from error
        finally:
            await bot.close()
            await _cancel(tasks)
            await shard_lock.release()


async def _connect(bot: FanTanBot, token: str, shard_lock: ShardLock) -> None:
    # Report a bad database, or a second copy of the bot, before contacting Discord.
    await bot.prepare_database()
    await shard_lock.stake()
    jobs = _play(bot, token), shard_lock.keep(), bot.services.database.watch_file()
    tasks: list[asyncio.Task[Any]] = [asyncio.create_task(job) for job in jobs]
    try:
        await _first_of(tasks)
    finally:
        await _cancel(tasks)


async def _play(bot: FanTanBot, token: str) -> None:
    await log_in(bot, token)
    last_database.remember(bot.settings)
    for line in installs.advice(bot.application) if bot.application else ():
        log.log(logging.INFO if line.startswith(installs.USER_INSTALLS_OFF) else logging.WARNING, "%s", line)
    await bot.log_ins.wait_for_allowance()
    # Garbage collection pauses every click. Exempt start-up's objects, and collect seldom, so a click's are gone first.
    gc.freeze()
    gc.set_threshold(5000)
    # A database thread needs the GIL several times a statement, and other writes wait while it does.
    sys.setswitchinterval(0.001)
    try:
        await bot.connect()
    except AttributeError as error:
        if bot.ws is not None:
            raise
        # When its very first connection fails, discord.py tries to resume a session that it never had.
        raise GatewayUnreachable from error.__context__


async def _first_of(tasks: list[asyncio.Task[Any]]) -> None:
    for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
        task.result()


async def _cancel(tasks: list[asyncio.Task[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
