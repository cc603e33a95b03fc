"""`fantan` and `fantan check`."""

import argparse
import asyncio
import gc
import getpass
import logging
import signal
import sys
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, Final

import discord

from bot.app import CheckingBot, FanTanBot, create_bot, use_addresses
from bot.cli.exits import BAD_CONFIGURATION, FAILED, OK, Stop
from bot.cli.failures import explained
from bot.cli.logs import printable, start_logging
from bot.cli.unreachable import GatewayUnreachable, discord_explained
from bot.cpu import expert
from bot.runtime import installs, network, wiped_disks
from bot.runtime.envfile import save_setting
from bot.runtime.health import is_port
from bot.runtime.settings import ENV_FILE, Settings, clean_token, load_settings
from bot.runtime.single_copy import AlreadyRunning, ShardLock
from db.storage.migrate import migrate
from db.storage.urls import describe

log = logging.getLogger(__name__)

_HOW_TO_GET_A_TOKEN: Final = """\
Fan-Tan needs a Discord bot token. Getting one is free and takes two minutes:

  1. Open https://discord.com/developers/applications and choose New Application.
  2. On its Bot page, choose Reset Token, then Copy.

To try the game first, with no token and no Discord account, press Enter and run: fantan demo (or make demo)
"""


@explained()
def run(_args: argparse.Namespace) -> int:
    settings = load_settings()
    if settings.discord_token is None and sys.stdin is not None and sys.stdin.isatty():
        _ask_for_token()
        settings = load_settings()
        if settings.discord_token is None:
            print("No token was given, so the bot was not started. To play without one: fantan demo (or make demo)")
            return OK
    token = _token(settings)
    start_logging(settings)
    bot = create_bot(settings)
    with discord_explained(settings):
        _run_loop(_serve(bot, token))
    return OK


@explained()
def check(args: argparse.Namespace) -> int:
    settings = load_settings()
    print("Settings: fine")
    if settings.port and not settings.health_port and not is_port(settings.port):
        print(f"Warning: PORT={settings.port} is not a port number, so /healthz will not be served.")
    asyncio.run(migrate(settings.database_url, thorough=True))
    print(f"Database: fine, {describe(settings.database_url)}")
    if warning := wiped_disks.warning(settings.database_url):
        print(f"Warning: {warning}")
    expert.allow(settings.expert)
    reason = expert.why_unavailable()
    print(f"Expert CPU: off: {reason}" if reason else "Expert CPU: installed")
    token = _token(settings)
    if args.offline:
        print("Token: set, and not sent anywhere")
        return OK
    use_addresses(settings)
    start_logging(settings)
    with discord_explained(settings):
        name, application = asyncio.run(_identify(token, settings))
    print(f"Token: fine, for {name}")
    print(*[f"To change: {line}" for line in installs.advice(application)] or ["Installation: fine"], sep="\n")
    print(*installs.links(application), sep="\n", flush=True)
    if not getattr(args, "channel", None):
        return OK
    with discord_explained(settings):
        fine = asyncio.run(_check_channel(settings, token, args.channel))
    return OK if fine else FAILED


async def _check_channel(settings: Settings, token: str, channel_id: int) -> bool:
    async with CheckingBot(settings) as bot:
        await bot.login(token)
        return await bot.check_channel(channel_id, lambda line: print(printable(line), flush=True))


def _run_loop(main: Coroutine[Any, Any, None]) -> None:
    """Run on uvloop where it is installed: it wakes from the database's threads in half the time."""
    try:
        import uvloop
    except ImportError:
        asyncio.run(main)
    else:
        uvloop.run(main)


def _token(settings: Settings) -> str:
    if settings.discord_token is None:
        misnamed = ENV_FILE.with_name(".env.txt")
        raise Stop(
            f"DISCORD_TOKEN is not set. Put DISCORD_TOKEN=your-token in {ENV_FILE.resolve()} or in the "
            "environment, or run fantan at a terminal to be guided. To play without one: fantan demo"
            + (f"\nThere is a {misnamed} here: rename it to {ENV_FILE}." if misnamed.exists() else ""),
            BAD_CONFIGURATION,
        )
    return settings.discord_token.get_secret_value()


def _ask_for_token() -> None:
    print(_HOW_TO_GET_A_TOKEN)
    with suppress(EOFError):
        while pasted := getpass.getpass("Paste the token (it will not show), then press Enter: ").strip():
            if pasted.isdecimal():
                print("That is the application's id. The token is on the Bot page, and has dots in it.")
                continue
            try:
                token = clean_token(pasted)
            except ValueError as error:
                print(f"That {error}.")
                continue
            save_setting(ENV_FILE, "DISCORD_TOKEN", token)
            secrecy = ". Keep that folder private" if sys.platform == "win32" else ", which only you can read"
            print(f"Saved in {ENV_FILE.resolve()}{secrecy}.")
            return


async def _identify(token: str, settings: Settings) -> tuple[str, discord.AppInfo]:
    async with discord.Client(intents=discord.Intents(guilds=True)) as client, asyncio.timeout(30):
        network.route(client, settings)
        await _log_in(client, token)
        return str(client.user), client.application or await client.application_info()


async def _log_in(client: discord.Client, token: str) -> None:
    try:
        await client.login(token)
    except (TypeError, KeyError) as error:
        if client.user:
            raise
        raise ConnectionError("something else answered in its place") from error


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
    tasks: list[asyncio.Task[Any]] = [asyncio.create_task(_play(bot, token)), asyncio.create_task(shard_lock.keep())]
    try:
        await _first_of(tasks)
    finally:
        await _cancel(tasks)


async def _play(bot: FanTanBot, token: str) -> None:
    await _log_in(bot, token)
    for line in installs.advice(bot.application) if bot.application else ():
        log.warning("%s", line)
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
