"""`fantan` and `fantan check`."""

import argparse
import asyncio
import gc
import getpass
import logging
import os
import signal
import sys
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Final

import aiohttp
import discord

from bot.app import FanTanBot, create_bot, invite_link, use_addresses
from bot.cli.exits import BAD_CONFIGURATION, OK, Stop
from bot.cli.failures import explained
from bot.cli.logs import start_logging
from bot.cpu import expert
from bot.envfile import save_setting
from bot.settings import ENV_FILE, Settings, clean_token, load_settings
from db.migrate import migrate
from db.urls import describe

log = logging.getLogger(__name__)

#: Discord resets the token of a bot that uses up its day's log-ins, so this many are always left unused.
SPARE_LOG_INS: Final = 50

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
    token = _token(settings)
    start_logging(settings)
    bot = create_bot(settings)
    with _discord_explained():
        _run_loop(_serve(bot, token))
    if bot.services.thinker.warming:
        os._exit(OK)  # everything is saved, and a compiler thread cannot be interrupted
    return OK


@explained()
def check(args: argparse.Namespace) -> int:
    settings = load_settings()
    print("Settings: fine")
    asyncio.run(migrate(settings.database_url, thorough=True))
    print(f"Database: fine, {describe(settings.database_url)}")
    reason = expert.why_unavailable()
    print(f"Expert CPU: off. {reason}" if reason else "Expert CPU: installed")
    token = _token(settings)
    if args.offline:
        print("Token: set, and not sent anywhere")
        return OK
    use_addresses(settings)
    start_logging(settings)
    with _discord_explained():
        name, application_id = asyncio.run(_identify(token))
    print(f"Token: fine, for {name}\nInvite link: {invite_link(application_id)}")
    return OK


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
            print(f"Saved in {ENV_FILE.resolve()}, which only you can read.")
            return


@contextmanager
def _discord_explained() -> Iterator[None]:
    try:
        yield
    except (discord.LoginFailure, discord.ConnectionClosed) as error:
        code = getattr(error, "code", 4004)
        if code == 4004:
            raise Stop(
                "Discord rejected DISCORD_TOKEN. On the Developer Portal's Bot page choose Reset Token, "
                f"and put the new one in {ENV_FILE.resolve()} or the environment.",
                BAD_CONFIGURATION,
            ) from error
        if code in (4010, 4011):
            raise Stop("Discord rejected the sharding. Set or raise SHARD_COUNT.", BAD_CONFIGURATION) from error
        raise Stop(f"Discord closed the connection (code {code}).") from error
    except (aiohttp.ClientError, discord.HTTPException, discord.RateLimited, TimeoutError) as error:
        raise Stop(f"Discord cannot be reached: {error or 'it did not answer'}") from error


async def _identify(token: str) -> tuple[str, int]:
    async with discord.Client(intents=discord.Intents(guilds=True)) as client, asyncio.timeout(30):
        await client.login(token)
        return str(client.user), client.application_id or 0


async def _serve(bot: FanTanBot, token: str) -> None:
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # Windows: Ctrl+C cancels this task instead
            loop.add_signal_handler(stop_signal, stopping.set)
    async with bot:
        tasks = [asyncio.create_task(_connect(bot, token)), asyncio.create_task(stopping.wait())]
        try:
            for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                task.result()
            log.info("Stopping, once the moves in flight are finished")
        finally:
            await bot.close()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _connect(bot: FanTanBot, token: str) -> None:
    # A bad database is reported before Discord is troubled.
    await migrate(bot.settings.database_url)
    await bot.login(token)
    with suppress(discord.GatewayNotFound, KeyError):
        _, _, log_ins = await bot.http.get_bot_gateway()
        if log_ins["remaining"] < SPARE_LOG_INS:
            log.warning("Few of today's log-ins are left; waiting %d s for more", log_ins["reset_after"] / 1000)
            await asyncio.sleep(log_ins["reset_after"] / 1000)
    # A collection stops every click. Leave start-up's objects out of them, and let a click's objects die young.
    gc.freeze()
    gc.set_threshold(5000)
    # A database thread needs the GIL several times a statement, and other writes wait while it does.
    sys.setswitchinterval(0.001)
    await bot.connect()
