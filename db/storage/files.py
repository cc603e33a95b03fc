"""SQLite files: checking, copying and restoring them."""

import glob
import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Final

from db.errors import UnusableDatabase
from db.models import metadata
from db.storage.faults import file_trouble

#: Above this size in bytes, start-up checks only the header and schema, so that a big file does not slow it.
_CHECKED_WHOLE: Final = 50_000_000
#: The first version with INSERT ... ON CONFLICT.
OLDEST_SQLITE: Final = (3, 24)
#: The start of 2026. After a restore, new ids start from the number of hundredths of a second since this time.
_IDS_COUNT_FROM: Final = 1_767_225_600


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise UnusableDatabase(
            f"This Python ({sys.executable}) has SQLite {sqlite3.sqlite_version}, and Fan-Tan needs "
            f"{'.'.join(map(str, OLDEST_SQLITE))} or later. Upgrade the system's SQLite, use a Python that brings "
            "its own, or set DATABASE_URL to a PostgreSQL database."
        )


def create_private(path: Path) -> None:
    """Create a file that only its owner can read, unless it exists. Errors are left for SQLite to report."""
    with suppress(OSError):
        path.touch(mode=0o600, exist_ok=False)
        _hand_over(path, path.parent)


def _hand_over(path: Path, model: Path) -> None:
    """When running as root, give `path` to the owner of `model`, or the bot's own user could not open it."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        owner = model.stat()
        with suppress(PermissionError):  # a container's root may not be able to
            os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def _open(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=10))


def inspect_file(path: Path, *, thorough: bool = False) -> str | None:
    """The file's schema revision, or None if it is new. Writes nothing, and raises what `file_trouble` gives."""
    require_recent_sqlite()
    if not path.parent.is_dir():
        raise UnusableDatabase(f"{path} cannot be made, because its folder does not exist. Make the folder first.")
    if not path.exists():
        return None
    try:
        with _open(path) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            if tables and "alembic_version" not in tables:
                raise UnusableDatabase(f"{path} is another program's database. It was left untouched.")
            row = connection.execute("SELECT version_num FROM alembic_version").fetchone() if tables else None
            if thorough or path.stat().st_size <= _CHECKED_WHOLE:
                _check(connection)
    except sqlite3.DatabaseError as error:
        raise file_trouble(path, error) from error
    return str(row[0]) if row else None


def _check(connection: sqlite3.Connection) -> None:
    (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        damage = sqlite3.DatabaseError(verdict.splitlines()[-1])
        damage.sqlite_errorname = "SQLITE_CORRUPT"
        raise damage


def back_up(source: Path, target: Path) -> None:
    """Write a consistent copy, even while the bot plays. Never overwrites, and leaves no half-made file."""
    if target.exists():
        raise FileExistsError(f"{target} already exists; choose another name")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"The folder {target.parent.resolve()} does not exist")
    remove_unfinished(target.parent, glob.escape(target.name))
    partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        partial.touch(mode=0o600)
        with _open(source) as original, closing(sqlite3.connect(partial)) as copy:
            original.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")  # one self-contained file
        partial.replace(target)
    except (OSError, sqlite3.OperationalError) as error:
        reason = getattr(error, "strerror", None) or error
        remedy = "Let this user write there" if isinstance(error, PermissionError) else "Make room"
        raise OSError(f"{target.resolve()} cannot be written ({reason}). {remedy}, or use another folder.") from error
    finally:
        with suppress(OSError):
            partial.unlink()


def remove_unfinished(folder: Path, pattern: str) -> None:
    """Delete the `.partial` files left by interrupted copies whose target names match the glob `pattern`."""
    for suffix in ("", "-journal", "-wal", "-shm"):
        for path in folder.glob(f"{pattern}.[0-9]*.partial{suffix}"):
            with suppress(OSError):
                path.unlink()


def restore(backup: Path, target: Path) -> Path | None:
    """Put a backup in place of `target`. Returns where the file that it replaced was moved to."""
    _require_idle(target)
    incoming = target.with_name(f"{target.name}.incoming")
    aside = target.with_name(f"{target.name}.replaced-{time.strftime('%Y%m%d-%H%M%S')}")
    if aside.exists():
        raise FileExistsError(f"{aside} already exists; try again in a moment")
    if backup.resolve() != incoming.resolve():
        incoming.unlink(missing_ok=True)  # from a restore that was killed
    back_up(backup, incoming)
    _skip_used_ids(incoming, target)
    replaced = target.exists()
    if replaced:
        shutil.copymode(target, incoming)
        incoming.chmod(incoming.stat().st_mode | 0o600)
    _hand_over(incoming, target if replaced else target.parent)
    # Move the write-ahead log with the old file: left behind, it would be applied to the restored one.
    Path(f"{target}-shm").unlink(missing_ok=True)
    for suffix in ("", "-wal"):
        if (old := Path(f"{target}{suffix}")).exists():
            old.rename(f"{aside}{suffix}")
    incoming.rename(target)
    return aside if replaced else None


def _skip_used_ids(restored: Path, replaced: Path) -> None:
    """Skip the ids given out since the backup was made, so that old buttons cannot lead to new games.

    The replaced file may be damaged or gone, so the next id also comes from the time, which grows faster than any ids.
    """
    last, highest = int(100 * (time.time() - _IDS_COUNT_FROM)), "SELECT coalesce(max(seq), 0) FROM sqlite_sequence"
    with suppress(sqlite3.Error), _open(replaced) as connection:
        last = max(last, connection.execute(highest).fetchone()[0])
    with closing(sqlite3.connect(restored)) as connection, connection:
        last = max(last, connection.execute(highest).fetchone()[0])
        connection.execute("DELETE FROM sqlite_sequence")
        counted = [table.name for table in metadata.sorted_tables if table.autoincrement_column is not None]
        connection.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", [(name, last) for name in counted])


def _require_idle(path: Path) -> None:
    if not path.exists():
        return
    try:
        with closing(sqlite3.connect(path, timeout=0)) as connection:
            connection.execute("PRAGMA locking_mode=EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        # Any other error means damage, which is what a restore is for.
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise OSError(f"{path} is in use; stop the bot first") from error
