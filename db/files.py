"""SQLite files: checking, copying and restoring them."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Final

#: Past this many bytes, start-up checks only the header and schema, so that it does not grow with the file.
_CHECKED_WHOLE: Final = 50_000_000


class UnusableDatabase(RuntimeError):
    """The database is damaged, or is not one that this version may use. It has been left as it was."""


def _open(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=10))


def inspect_file(path: Path, *, thorough: bool = False) -> str | None:
    """The file's schema revision, or None if it is new. Writes nothing, and raises UnusableDatabase."""
    if not path.parent.is_dir():
        raise UnusableDatabase(f"{path} cannot be made, because its folder does not exist.")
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
        if error.sqlite_errorname.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY", "SQLITE_IOERR")):
            raise UnusableDatabase(f"{path} cannot be opened ({error}). Check its permissions.") from error
        raise UnusableDatabase(
            f"{path} is damaged or is not a database ({error}). It was left untouched. "
            "A sound backup can take its place: see fantan restore --help"
        ) from error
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
    partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
    try:
        partial.touch(mode=0o600)
        with _open(source) as original, closing(sqlite3.connect(partial)) as copy:
            original.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")  # one self-contained file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def restore(backup: Path, target: Path) -> Path | None:
    """Put a backup in place of `target`. Returns where the file that it replaced was moved to."""
    _require_idle(target)
    stamp = time.strftime("%Y%m%d-%H%M%S")
    incoming, aside = (target.with_name(f"{target.name}.{word}-{stamp}") for word in ("incoming", "replaced"))
    if aside.exists():
        raise FileExistsError(f"{aside} already exists; try again in a moment")
    back_up(backup, incoming)
    replaced = target.exists()
    # The log goes with its file: left behind, it would be applied to the restored one.
    Path(f"{target}-shm").unlink(missing_ok=True)
    for suffix in ("", "-wal"):
        if (old := Path(f"{target}{suffix}")).exists():
            old.rename(f"{aside}{suffix}")
    incoming.rename(target)
    return aside if replaced else None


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
