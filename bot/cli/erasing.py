"""`fantan erase`."""

import argparse
import asyncio
import sys
import time
from typing import Final

from bot.cli.exits import USAGE, Stop
from bot.cli.failures import explained
from bot.cli.storage import host_settings
from bot.community.privacy import Erasure
from bot.cpu import expert
from bot.runtime.settings import Settings
from bot.runtime.single_copy import is_running
from bot.services import Services
from bot.tables.table import Caller
from db.community import marks
from db.storage.engine import Database
from db.storage.migrate import migrate
from db.storage.urls import describe, sqlite_path

_SANCTIONS: Final = {marks.BARRED: "barred", marks.HIDDEN: "hidden"}


@explained()
def erase(args: argparse.Namespace) -> None:
    settings = host_settings()
    whom = f"person {args.person}" if args.person else f"server {args.server}"
    place, path = describe(settings.database_url), sqlite_path(settings.database_url)
    if path and not path.exists():  # saying that nothing was stored would hide a wrong folder
        raise Stop(f"There is no Fan-Tan database at {path}.")
    if not args.yes:
        keeps = " Their id is kept wherever they are barred or hidden." if args.person else ""
        _confirm(f"Erase {whom} from {place}? This cannot be undone.{keeps}")
    found, kept = asyncio.run(_erase(settings, args.person, args.server))
    if found:
        print(f"Erased {whom} from {place}. Earlier copies are not changed. The bot deletes its own in 30 days.")
    else:
        print(f"Nothing {'but their id ' if kept else ''}is stored about {whom} in {place}.")
    for guild_id, mark in kept:
        print(f"Their id is kept while they are {_SANCTIONS[mark]} in server {guild_id}. A moderator can undo that.")


def _confirm(question: str) -> None:
    if sys.stdin is None or not sys.stdin.isatty():
        raise Stop("Nothing was erased: there is no terminal to ask at. Add --yes to go ahead.", USAGE)
    print(f"{question} [y/N] ", end="", flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Stop("Nothing was erased.")


async def _erase(settings: Settings, person: int | None, server: int) -> Erasure:
    await migrate(settings.database_url)
    expert.loader.allow(settings.expert)  # CPUs move on at a table that the person leaves
    services = Services(Database(settings.database_url, patience=30), settings.shards, time.time)
    try:
        if person and await _among_people(services, person) and await is_running(settings.database_url):
            raise Stop(
                f"Nothing was erased: person {person} is in a game with other people, whom the running bot would leave "
                "waiting. Stop the bot first, or wait for that game to end. Or they can use /fantan privacy at once."
            )
        if person:
            erasure = await services.privacy.erase_person(person)
        else:
            erasure = Erasure(await services.servers.erase(server), [])
        if not await services.database.flush_log():
            raise Stop(
                f"What was erased is still in {services.database}-wal, because another program is reading the "
                "database. Close that program, and run this again."
            )
        return erasure
    finally:
        await services.close()


async def _among_people(services: Services, person: int) -> bool:
    tables = await services.tables.all_games_of(Caller(person, "", 0, 0))
    return any(table.round and not table.against_cpus for table in tables)
