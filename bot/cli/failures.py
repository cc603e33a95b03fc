"""Turning problems with settings and storage into a message and an exit status."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from bot.cli.exits import BAD_CONFIGURATION, Stop, system_trouble
from bot.runtime.envfile import BadSettings
from db.errors import StorageUnavailable, UnusableDatabase


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (BadSettings, UnusableDatabase) as error:
        raise Stop(str(error), BAD_CONFIGURATION) from error
    except StorageUnavailable as error:
        raise Stop(f"The database in DATABASE_URL cannot be used: {error}") from error
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Stop(system_trouble(error)) from error
    except sqlite3.Error as error:
        raise Stop(str(error)) from error
