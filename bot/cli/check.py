"""`fantan check`."""

import argparse
import asyncio
import pkgutil
from pathlib import Path

import discord

from bot.app import CheckingBot, use_addresses
from bot.cli.exits import FAILED, OK
from bot.cli.failures import explained
from bot.cli.logs import printable, start_logging
from bot.cli.storage import counted, host_settings, reading
from bot.cli.token import log_in, require_token
from bot.cli.unreachable import discord_explained
from bot.cpu import expert
from bot.runtime import installs, network, wiped_disks
from bot.runtime.health import is_port
from bot.runtime.settings import Settings
from db.storage import contents, write_log
from db.storage.copies import Copies, made_at
from db.storage.faults import denied_access
from db.storage.files import inspect_file
from db.storage.migrate import is_current, migrate, stored_revision
from db.storage.urls import describe, sqlite_path


@explained()
def check(args: argparse.Namespace) -> int:
    settings = host_settings()
    warning = wiped_disks.require_lasting(settings)
    print("Settings: fine")
    if settings.port and not settings.health_port and not is_port(settings.port):
        print(f"Warning: PORT={settings.port} is not a port number, so /healthz will not be served.")
    if warning:
        print(f"Warning: {warning}")
    path = sqlite_path(settings.database_url)
    asyncio.run(_check_file(settings, path) if path else _check_server(settings, may_upgrade=args.offline))
    expert.loader.allow(settings.expert)
    reason = expert.loader.why_unavailable()
    print(f"Expert CPU: off: {reason}" if reason else "Expert CPU: installed")
    token = require_token(settings)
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
    if not args.channel:
        return OK
    with discord_explained(settings):
        fine = asyncio.run(_check_channel(settings, token, args.channel))
    return OK if fine else FAILED


async def _check_file(settings: Settings, path: Path) -> None:
    revision = inspect_file(path, thorough=True)
    current = is_current(revision, path)
    if denied := denied_access(path):
        raise denied
    if revision is None:
        print(f"Database: none yet. The bot will start a new one, with no games, at {path}")
    else:
        print(f"Database: fine, {path}" + ("" if current else ". The bot will upgrade it at its next start."))
        await _print_contents(settings, revision)
    if not write_log.has_room(path):
        print(f"Warning: the disk of {path} is full, so the bot cannot play. Make room there.")
    copies = Copies(path, settings.backup_dir)
    if warning := copies.loss_warning():
        print(f"Warning: {warning}")
    plan = f"The bot makes one each day in {copies.folder}" if settings.backup_days else "BACKUP_DAYS is 0"
    found = copies.newest_first()
    print(f"Last copy: made {made_at(found[0])}, {found[0]}" if found else f"Last copy: none yet. {plan}")


async def _check_server(settings: Settings, *, may_upgrade: bool) -> None:
    name, revision = describe(settings.database_url), await _revision(settings)
    current = is_current(revision, name)
    if current or may_upgrade:
        # This tests the role's privileges. It is also how the owner prepares the tables for a role that may not.
        await migrate(settings.database_url)
        done = f". This check {'upgraded' if revision else 'made'} its tables."
        print(f"Database: fine, {name}" + ("" if current else done))
        revision = await _revision(settings)
    elif revision is None:
        print(f"Database: none yet. The bot will make its tables, with no games, in {name}")
    else:
        print(f"Database: fine, {name}. An upgrade is due, which the bot will make at its next start.")
    if revision:
        await _print_contents(settings, revision)
    print("Last copy: the bot makes none of a PostgreSQL database. Use your provider's backups, or pg_dump.")


async def _revision(settings: Settings) -> str | None:
    async with reading(settings.database_url) as database:
        return await stored_revision(database)


async def _print_contents(settings: Settings, revision: str) -> None:
    async with reading(settings.database_url) as database:
        held = await database.fetch(contents.count)
        paused = await database.fetch(contents.count_paused, revision)
    print(
        f"Stored: {counted(held.servers, 'server')}, {counted(held.players, 'player')}, {counted(held.games, 'game')}"
    )
    if paused:
        print(
            f"Paused: {counted(paused, 'game')} that the bot could not read. Its log says why. "
            "Upgrade the bot, or restore a copy from before the damage. Each start tries again."
        )


async def _identify(token: str, settings: Settings) -> tuple[str, discord.AppInfo]:
    async with discord.Client(intents=discord.Intents(guilds=True)) as client, asyncio.timeout(30):
        network.route(client, settings)
        await log_in(client, token)
        return str(client.user), client.application or await client.application_info()


async def _check_channel(settings: Settings, token: str, channel_id: int) -> bool:
    check_channel = pkgutil.resolve_name("cogs.channel_check:check_channel")  # `bot` may not import `cogs`
    async with CheckingBot(settings) as bot:
        await bot.login(token)
        return bool(await check_channel(bot, channel_id, lambda line: print(printable(line), flush=True)))
