"""`fantan demo`: the real bot, in SimCord's simulated Discord, in a browser."""

import argparse
import asyncio
import importlib.util
import os
import signal
import socket
import tempfile
import time
import webbrowser
from collections.abc import Iterable
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import Any, Final

import discord

from bot.app import create_bot
from bot.cli.exits import USAGE, Stop
from bot.cli.logs import start_logging
from bot.game.cards import Suit
from bot.render.emojis import EMOJIS, suit_name
from bot.runtime.settings import Settings
from bot.tables.table import Caller

BOT_NAME: Final = "Fan-Tan"


def demo(args: argparse.Namespace) -> None:
    if not all(importlib.util.find_spec(module) for module in ("simcord", "linkify_it", "markdown_it", "regex")):
        raise Stop('The demo needs its extra. In the project folder, run: pip install -c constraints.txt ".[demo]"')
    if args.port and args.port > 65535:
        raise Stop("--port must be from 1 to 65535", USAGE)
    try:
        socket.create_server(("127.0.0.1", args.port or 0)).close()
    except OSError as error:
        raise Stop(
            f"Port {args.port} cannot be used ({os.strerror(error.errno or 0)}). Choose another, or leave out --port."
        ) from error
    if args.tournament and args.people < 2:
        raise Stop("--tournament needs at least 2 --people", USAGE)
    # asyncio turns Ctrl+C into an orderly stop, so SIGTERM is made to look like one.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    with tempfile.TemporaryDirectory(prefix="fantan-demo-", ignore_cleanup_errors=True) as folder:
        # The host's own settings are not read: the demo must never touch a real database.
        values: dict[str, Any] = {
            "database_url": f"sqlite:///{Path(folder, 'demo.db')}",
            "log_level": "WARNING",
            "backup_days": 0,
        }
        try:
            with suppress(KeyboardInterrupt):
                asyncio.run(_run(Settings(**values), args))
        except OSError as error:
            raise Stop(f"The demo cannot start: {error}") from error


def _language(asked: str, offered: Iterable[str]) -> str:
    """The locale that serves what was typed, such as `es-ES` for `es`."""
    known = {code.lower(): code for code in offered}
    typed = asked.lower().replace("_", "-")
    for code, locale in known.items():
        if typed == code or typed.partition("-")[0] == code.partition("-")[0]:
            return locale
    raise Stop(f"--language must be one of: {', '.join(known.values())}", USAGE)


async def page_assets(bot: Any) -> dict[str, tuple[str, bytes]]:
    """The pictures that the simulator does not keep: the bot's emojis, and suits in place of Discord's avatars."""
    emojis = await bot.fetch_application_emojis()
    names = {f"https://cdn.simcord.invalid/emojis/{emoji.id}.png": emoji.name for emoji in emojis}
    for avatar, suit in zip(discord.DefaultAvatar, cycle(Suit)):
        names[f"{discord.Asset.BASE}/embed/avatars/{avatar.value}.png"] = suit_name(suit, False)
    return {url: (f"{name}.png", EMOJIS[name]()) for url, name in names.items()}


async def _home_cards(people: list[Any], channel: Any) -> str:
    for person in people:
        await person.slash(channel, "fantan help")
    return "'Viewing as' changes person. " if len(people) > 1 else ""


async def _tournament(people: list[Any], channel: Any) -> str:
    notice = (await people[0].slash(channel, "fantan tournament", rounds=2)).response
    buttons = (button["custom_id"] for row in notice.components for button in row["components"])
    enter = next(custom_id for custom_id in buttons if custom_id.startswith("ft:enter:"))
    for person in people[1:]:
        await person.click(notice, custom_id=enter)
    return "Player 1 starts the tournament, and 'Viewing as' changes person. A CPU moves for anyone who does not. "


async def _skip_to_now(env: Any) -> None:
    """The simulator starts on a fixed day. The bot is offline meanwhile, or it would do each skipped day's jobs."""
    for event, seconds in ("disconnect", max(0.0, time.time() - env.now().timestamp())), ("resumed", 0):
        with env.time_context():
            env.bot.dispatch(event)
        await env.settle()
        await env.advance_time(seconds)


async def _run(settings: Settings, args: argparse.Namespace) -> None:
    import simcord

    from bot.internals.demo_page import LivePage

    start_logging(settings)
    bot = create_bot(settings)
    try:
        # The first search can take a while: it waits for the expert to compile.
        async with simcord.run(bot, settle_timeout=60, check_errors=False) as env:
            env.backend.bot_user.name = BOT_NAME
            args.language = _language(args.language or "en", bot.services.front.languages())
            await _skip_to_now(env)
            users = [env.create_user(f"Player {number + 1}") for number in range(args.people)]
            guild = env.create_guild("Fan-Tan demo", owner=users[0])
            # The page shows one channel, so tables must not move into threads.
            no_threads: Any = {bot.user: discord.PermissionOverwrite(create_public_threads=False)}
            channel = guild.create_text_channel("cards", topic="Type /fantan below for more", overwrites=no_threads)
            people = [guild.add_member(user) for user in users]
            await env.settle()
            await bot.services.servers.set_language(Caller(0, "", guild.id, channel.id, manager=True), args.language)
            for user in users:
                await bot.services.profiles.set_preferences(user.id, {"language": args.language})
            scene = await (_tournament if args.tournament else _home_cards)(people, channel)
            assets = await page_assets(bot)
            page = env.preview(
                channel, viewers=people, layout="channel", assets=assets, port=args.port, locale=args.language
            )
            live = LivePage(env, page)
            async with page:
                print(f"Play at {page.url}", flush=True)
                print(f"Type /fantan in the page for every command. {scene}Ctrl+C stops.", flush=True)
                if not args.no_browser:
                    await asyncio.to_thread(webbrowser.open, page.url)
                await live.run()
    finally:
        await bot.services.close()
