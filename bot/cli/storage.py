"""`fantan export`, `backup`, `restore` and `transfer`."""

import argparse
import asyncio
import os
import sys
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path

from sqlalchemy import URL

from bot.cli.exits import BAD_CONFIGURATION, Stop
from bot.cli.failures import explained
from bot.runtime import last_database
from bot.runtime.settings import ENV_FILE, Settings, load_settings
from db.errors import UnusableDatabase
from db.storage import files
from db.storage import transfer as transferring
from db.storage.copies import Copies, best_of
from db.storage.engine import Database
from db.storage.migrate import is_current, stored_revision
from db.storage.urls import describe, parse_url, sqlite_path
from db.tables import games


def host_settings(*, to_restore: bool = False) -> Settings:
    """The settings, with the database that the bot would run on."""
    return last_database.found(load_settings(), to_restore=to_restore)


@asynccontextmanager
async def reading(url: URL) -> AsyncIterator[Database]:
    database = Database(url, patience=30, read_only=True)
    try:
        yield database
    finally:
        await database.close()


@explained()
def export(_args: argparse.Namespace) -> None:
    url = host_settings().database_url
    path = sqlite_path(url)
    if (path and not files.inspect_file(path)) or not asyncio.run(_print_records(url)):
        print(f"There is no Fan-Tan database at {describe(url)}, so there are no rounds.", file=sys.stderr)


async def _print_records(url: URL) -> bool:
    """Returns False if the database has no tables. Every schema stores its rounds alike, so none is upgraded."""
    async with reading(url) as database:
        if await stored_revision(database) is None:
            return False
        # Print outside the database's block, so that a full disk or a closed pipe is not taken for its failure.
        async with aclosing(_records(database)) as records:
            async for record in records:
                print(record)
    return True


async def _records(database: Database) -> AsyncGenerator[str, None]:
    async with database.read() as connection:
        async for record in games.all_records(connection):
            yield record


@explained()
def backup(args: argparse.Namespace) -> None:
    settings, target = host_settings(), Path(args.file)
    path = _sqlite_file(settings)
    _require_games(path, thorough=False)  # the copy is checked instead
    if target.is_dir() or args.file.endswith(("/", os.sep)):
        target /= Copies(path, settings.backup_dir).dated_name()
    files.back_up(path, target)
    print(f"Copied {path} to {target.resolve()}")


@explained()
def restore(args: argparse.Namespace) -> None:
    settings = host_settings(to_restore=True)
    path, here = _sqlite_file(settings), _sqlite_file(load_settings())
    if args.file.is_dir():
        best = best_of(one for one in args.file.resolve().glob("*.db") if one != path and one.is_file())
        raise Stop(f"{args.file.resolve()} is a folder, so nothing was restored. {best or 'It has no good copy.'}")
    if path != here and path.exists():
        raise Stop(
            f"This bot's database is in another folder, so nothing was restored. Say which you mean, with one of these "
            f"lines in {ENV_FILE.resolve()}, and run this again.\n"
            f"# To replace the bot's database\nDATABASE_URL=sqlite:///{path}\n"
            f"# To restore into this folder\nDATABASE_URL=sqlite:///{here}",
            BAD_CONFIGURATION,
        )
    try:
        _require_games(args.file, thorough=True)
    except UnusableDatabase as error:
        raise Stop(
            f"{str(error).partition('. It was left')[0].rstrip('.')}. Nothing was restored.", BAD_CONFIGURATION
        ) from error
    if args.file.resolve() == path:
        raise Stop(f"{path} is the database itself. Name a backup of it.")
    aside = files.restore(args.file, path)
    print(f"Restored {path}" + (f". The file that was there is kept for a month, as {aside}" if aside else ""))


@explained()
def transfer(args: argparse.Namespace) -> None:
    target = load_settings().database_url
    if sqlite_path(target):
        raise Stop("Set DATABASE_URL to the PostgreSQL database that is to receive the games.", BAD_CONFIGURATION)
    _require_games(args.file, thorough=True)
    copied = asyncio.run(transferring.transfer(parse_url(f"sqlite:///{args.file}"), target))
    print(f"Copied {counted(copied['games'], 'game')} ({counted(sum(copied.values()), 'row')}) to {describe(target)}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _sqlite_file(settings: Settings) -> Path:
    path = sqlite_path(settings.database_url)
    if path is None:
        raise Stop("This command is for SQLite. For PostgreSQL, use pg_dump and pg_restore.")
    return path


def _require_games(path: Path, *, thorough: bool) -> None:
    if path.is_file() and not os.access(path, os.R_OK):
        raise Stop(f"{path.resolve()} cannot be read by this user. Let it read the file, or run this as root.")
    revision = files.inspect_file(path, thorough=thorough) if path.is_file() else None
    if revision is None:
        raise Stop(f"There is no Fan-Tan database at {path.resolve()}.")
    is_current(revision, path)
