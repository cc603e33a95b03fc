"""The daily job that copies a SQLite database, and deletes the copies that are a month old."""

import asyncio
import logging
from datetime import date
from pathlib import Path

from bot.runtime.settings import DEFAULT_FILE, Settings
from db.errors import DamagedDatabase
from db.storage.copies import Copies
from db.storage.engine import Database

log = logging.getLogger(__name__)


async def back_up_daily(settings: Settings, database: Database, today: date) -> None:
    """What can fail here needs the host, so it is logged and tried again at the next start or midnight."""
    # A bot that has moved to PostgreSQL may have left copies of its file behind.
    copies = Copies(database.path or Path.cwd() / DEFAULT_FILE, settings.backup_dir)
    try:
        wanted = database.path and settings.backup_days
        if wanted and (made := await copies.make_daily(database, today, settings.backup_days)):
            log.info("Made today's copy of the database: %s", made)
    except DamagedDatabase as error:
        log.error("%s Stop the bot. %s", error, await asyncio.to_thread(copies.how_to_restore))
    except OSError as error:
        log.warning("The daily copy of the database failed. %s", error)
    try:
        await asyncio.to_thread(copies.delete_old, today)
    except OSError as error:
        log.warning("Deleting the old copies of the database failed. %s", error)
