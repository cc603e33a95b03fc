"""`fantan export`, `backup`, `restore` and `transfer`."""

import argparse
import asyncio
import os
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path

from sqlalchemy import URL

from bot.cli.exits import BAD_CONFIGURATION, OK, Stop
from bot.cli.failures import explained
from bot.runtime.settings import load_settings
from db.errors import UnusableDatabase
from db.storage import files
from db.storage import transfer as transferring
from db.storage.engine import Database
from db.storage.migrate import is_current, migrate
from db.storage.urls import describe, parse_url, sqlite_path
from db.tables import games


@explained()
def export(_args: argparse.Namespace) -> int:
    url = load_settings().database_url
    path = sqlite_path(url)
    if path is None or path.exists():
        asyncio.run(_print_records(url))
    return OK


async def _print_records(url: URL) -> None:
    await migrate(url, read_only=True)
    # Print outside the database's block, so that a full disk or a closed pipe is not reported as a database failure.
    async with aclosing(_records(url)) as records:
        async for record in records:
            print(record)


async def _records(url: URL) -> AsyncGenerator[str, None]:
    database = Database(url, patience=30)
    try:
        async with database.read() as connection:
            async for record in games.all_records(connection):
                yield record
    finally:
        await database.close()


@explained()
def backup(args: argparse.Namespace) -> int:
    path = _sqlite_file()
    _require_games(path)
    files.back_up(path, args.file)
    print(f"Copied {path} to {args.file.resolve()}")
    return OK


@explained()
def restore(args: argparse.Namespace) -> int:
    path = _sqlite_file()
    try:
        _require_games(args.file)
    except UnusableDatabase as error:
        raise Stop(
            f"{str(error).partition('. It was left')[0].rstrip('.')}. Nothing was restored.", BAD_CONFIGURATION
        ) from error
    if args.file.resolve() == path:
        raise Stop(f"{path} is the database itself. Name a backup of it.")
    aside = files.restore(args.file, path)
    print(f"Restored {path}" + (f". The file that was there is now {aside}" if aside else ""))
    return OK


@explained()
def transfer(args: argparse.Namespace) -> int:
    target = load_settings().database_url
    if sqlite_path(target):
        raise Stop("Set DATABASE_URL to the PostgreSQL database that is to receive the games.", BAD_CONFIGURATION)
    _require_games(args.file)
    copied = asyncio.run(transferring.transfer(parse_url(f"sqlite:///{args.file}"), target))
    print(f"Copied {_counted(copied['games'], 'game')} ({_counted(sum(copied.values()), 'row')}) to {describe(target)}")
    return OK


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _sqlite_file() -> Path:
    path = sqlite_path(load_settings().database_url)
    if path is None:
        raise Stop("This command is for SQLite. For PostgreSQL, use pg_dump and pg_restore.")
    return path


def _require_games(path: Path) -> None:
    if path.is_file() and not os.access(path, os.R_OK):
        raise Stop(f"{path.resolve()} cannot be read by this user. Let it read the file, or run this as root.")
    revision = files.inspect_file(path, thorough=True) if path.is_file() else None
    if revision is None:
        raise Stop(f"There is no Fan-Tan database at {path.resolve()}.")
    is_current(revision, path)
