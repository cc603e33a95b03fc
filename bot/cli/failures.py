"""Turning problems with settings and storage into a message and an exit status."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from bot.cli.exits import BAD_CONFIGURATION, Stop
from bot.runtime import last_database
from bot.runtime.envfile import BadSettings
from bot.runtime.settings import load_settings
from db.errors import DamagedDatabase, StorageUnavailable, UnusableDatabase
from db.storage.copies import Copies
from db.storage.urls import sqlite_path


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except DamagedDatabase as error:
        settings = last_database.found(load_settings(), to_restore=True)
        path = sqlite_path(settings.database_url)
        advice = f" {Copies(path, settings.backup_dir).how_to_restore()}" if path else ""
        raise Stop(f"{error}{advice}", BAD_CONFIGURATION) from error
    except (BadSettings, UnusableDatabase) as error:
        raise Stop(str(error), BAD_CONFIGURATION) from error
    except StorageUnavailable as error:
        raise Stop(f"The database in DATABASE_URL cannot be used: {error}") from error
    except sqlite3.Error as error:
        raise Stop(str(error)) from error
