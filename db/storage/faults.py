"""Telling a database outage from a bug in a statement, and explaining why a SQLite file cannot be used."""

import os
import shutil
import sqlite3
from pathlib import Path
from typing import Final

from sqlalchemy import exc

from db.errors import DamagedDatabase, StorageUnavailable, UnusableDatabase

#: SQLite's primary result codes that blame the statement.
_SQLITE_MISTAKES: Final = (
    sqlite3.SQLITE_CONSTRAINT,
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_MISMATCH,
    sqlite3.SQLITE_MISUSE,
    sqlite3.SQLITE_RANGE,
    sqlite3.SQLITE_TOOBIG,
)
#: SQLSTATE classes that blame the statement: unsupported, cardinality, data, constraints, dependents, syntax, limits.
_POSTGRES_MISTAKES: Final = ("0A", "21", "22", "23", "2B", "42", "54")
#: Bytes of free disk below which SQLite cannot open a file, as its shared-memory index needs the space.
_NO_ROOM: Final = 64 * 1024
PERMISSION_DENIED: Final = "42501"
_REPEATED_VALUE: Final = ("SQLITE_CONSTRAINT_UNIQUE", "SQLITE_CONSTRAINT_PRIMARYKEY", "23505")


def driver_error(error: BaseException) -> BaseException:
    """The driver's own error, out of SQLAlchemy's wrapping."""
    return getattr(error, "orig", None) or error


def is_duplicate(error: BaseException) -> bool:
    """Whether a write repeated a unique value. Breaking any other constraint is a bug."""
    cause = driver_error(error)
    return getattr(cause, "sqlite_errorname", getattr(cause, "sqlstate", None)) in _REPEATED_VALUE


def is_outage(error: BaseException) -> bool:
    """Whether the database or the network is to blame. A bug must not count as an outage, or nobody would fix it."""
    cause = driver_error(error)
    if isinstance(cause, sqlite3.Error):
        code = getattr(cause, "sqlite_errorcode", None)
        return code is not None and code & 0xFF not in _SQLITE_MISTAKES
    if state := getattr(cause, "sqlstate", None):
        return bool(state == PERMISSION_DENIED or not state.startswith(_POSTGRES_MISTAKES))
    if isinstance(error, exc.DBAPIError):
        return not isinstance(error, exc.ProgrammingError | exc.DataError | exc.IntegrityError)
    return isinstance(error, exc.TimeoutError | OSError) or type(error).__module__.startswith("asyncpg")


def file_trouble(path: Path, error: BaseException) -> StorageUnavailable | UnusableDatabase:
    """The error that says why a SQLite file cannot be used. It is UnusableDatabase only if a restart cannot help."""
    name, folder = getattr(error, "sqlite_errorname", ""), path.resolve().parent
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL")):
        return StorageUnavailable(f"{path} is locked. Close the other program that is writing to it.")
    if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
        return DamagedDatabase(f"{path} is damaged or is not a database ({error}). It was left untouched.")
    if (denied := denied_access(path)) is not None:
        return denied
    free = shutil.disk_usage(folder).free
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")) or free < _NO_ROOM or _out_of_inodes(folder):
        return StorageUnavailable(
            f"{path} cannot be written ({error}): its disk is full, over a quota or failing. "
            f"{folder} has {free // 1_000_000} MB free. Make room there, and try again."
        )
    return UnusableDatabase(f"{path} cannot be opened ({error}). Check its permissions.")


def denied_access(path: Path) -> UnusableDatabase | None:
    """The error to raise if this user may not write the file, its log or their folder."""
    if path.is_dir():
        return UnusableDatabase(f"{path} is a folder. DATABASE_URL must name a file, such as {path / 'fantan.db'}.")
    for one in (path.parent, path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        if one.exists() and not os.access(one, os.R_OK | os.W_OK):
            return UnusableDatabase(
                f"{'The folder ' if one.is_dir() else ''}{one} is read-only for the user that runs the bot. "
                "Let that user write to it (chown, chmod), or name another place in DATABASE_URL."
            )
    return None


def _out_of_inodes(folder: Path) -> bool:
    if not hasattr(os, "statvfs"):
        return False
    disk = os.statvfs(folder)
    return bool(disk.f_files) and not disk.f_favail
