"""SQLite files: checking, copying and restoring them."""

import glob
import logging
import os
import shutil
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Final

from db.errors import UnusableDatabase
from db.storage import raw, write_log
from db.storage.faults import file_trouble
from db.storage.write_log import Log

log = logging.getLogger(__name__)

#: Above this size in bytes, start-up checks only the header and schema, so that a big file does not slow it.
_CHECKED_WHOLE: Final = 50_000_000
#: The first version with INSERT ... ON CONFLICT.
OLDEST_SQLITE: Final = (3, 24)
#: Pages that are copied between flushes to the disk. One great flush at the end would hold up the bot's commits.
_PAGES_AT_ONCE: Final = 1000
#: Bytes that a copy beside the database leaves free for the log of the moves that follow.
_ROOM_TO_PLAY: Final = 5_000_000
_DEALT: Final = "FROM games WHERE record IS NOT NULL"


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


def create_private_folder(folder: Path) -> None:
    if not folder.is_dir():
        folder.mkdir(mode=0o700, parents=True)
        _hand_over(folder, folder.parent)


def _hand_over(path: Path, model: Path) -> None:
    """When running as root, give `path` to the owner of `model`, or the bot's own user could not open it."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        owner = model.stat()
        with suppress(PermissionError):  # a container's root may not be able to
            os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


@contextmanager
def _reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One state of a database, however long it is read for."""
    with write_log.connect(path, write_log.reading_parameters(path)) as connection:
        connection.execute("BEGIN")
        connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
        yield connection


def inspect_file(path: Path, *, thorough: bool = False) -> str | None:
    """The file's schema revision, or None if it is new. Writes nothing, and raises what `file_trouble` gives."""
    require_recent_sqlite()
    if not path.parent.is_dir():
        raise UnusableDatabase(f"{path} cannot be made, because its folder does not exist. Make the folder first.")
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return None
    try:
        # A log that cannot be shown to be this file's is trusted only if the two make a sound database.
        thorough = thorough or write_log.whose_log(path) is Log.UNSTAMPED
        with _reading(path) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            if tables and "alembic_version" not in tables:
                raise UnusableDatabase(f"{path} is another program's database. It was left untouched.")
            row = connection.execute("SELECT version_num FROM alembic_version").fetchone() if tables else None
            if thorough or path.stat().st_size <= _CHECKED_WHOLE:
                _check(connection, "integrity_check" if thorough else "quick_check")
    except sqlite3.DatabaseError as error:
        raise file_trouble(path, error) from error
    return str(row[0]) if row else None


def _check(connection: sqlite3.Connection, pragma: str) -> None:
    (verdict,) = connection.execute(f"PRAGMA {pragma}(1)").fetchone()
    if verdict != "ok":
        damage = sqlite3.DatabaseError(verdict.splitlines()[-1])
        damage.sqlite_errorname = "SQLITE_CORRUPT"
        raise damage


def has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def has_games(path: Path) -> bool:
    """Whether a file is a database that has been played on, or one that is too damaged to tell."""
    if not has_content(path):
        return False
    with suppress(sqlite3.Error), _reading(path) as connection:
        return connection.execute("SELECT 1 FROM games UNION ALL SELECT 1 FROM servers LIMIT 1").fetchone() is not None
    return True


def count_games(path: Path) -> int:
    """The games that were dealt, in a file of any schema. One that cannot be read has none."""
    with suppress(sqlite3.Error), _reading(path) as connection:
        columns = {column[1] for column in connection.execute("PRAGMA table_info(games)")}
        no_puzzles = " AND kind != 'puzzle'" if "kind" in columns else ""
        return int(connection.execute(f"SELECT count(*) {_DEALT}{no_puzzles}").fetchone()[0])
    return 0


def is_of_another_database(copy: Path, path: Path) -> bool:
    """Whether a copy has games, and the database at `path` has none of its first or last hundred."""
    ids: list[tuple[int]] = []
    with suppress(sqlite3.Error), _reading(copy) as connection:
        for order in ("ASC", "DESC"):
            ids += connection.execute(f"SELECT id {_DEALT} ORDER BY id {order} LIMIT 100")
    if not ids or not has_content(path):
        return bool(ids)
    with suppress(sqlite3.Error), _reading(path) as connection:
        return not any(connection.execute("SELECT 1 FROM games WHERE id = ?", one).fetchone() for one in ids)
    return False  # it is damaged, not new


def is_ours(path: Path) -> bool:
    """Whether a file is a Fan-Tan database, and not another program's."""
    with suppress(sqlite3.Error), write_log.connect(path, "immutable=1") as connection:
        connection.execute("SELECT games.record, seats.game_id FROM games, seats, alembic_version LIMIT 0")
        return True
    return False


def require_room_to_copy(path: Path) -> None:
    """Raise OSError if a copy beside the database would leave its disk too full to play."""
    size = sum(one.stat().st_size for one in (path, write_log.log_of(path)) if one.exists())
    if (lacking := size + _ROOM_TO_PLAY - shutil.disk_usage(path.parent).free) > 0:
        raise OSError(
            "a copy would leave the disk too full to play. "
            f"Make room for {lacking // 1_000_000 + 1} MB in {path.parent}."
        )


def keep_doubtful_log(path: Path) -> None:
    """Copy a file and its log as they are, if the log is about to be applied and cannot be shown to be the file's."""
    if not path.exists() or write_log.whose_log(path) is not Log.UNSTAMPED:
        return
    aside = _unused_aside(path)
    try:
        require_room_to_copy(path)
        with raw.opened(path) as file, write_log.log_of(path).open("rb") as its_log:
            for source, target in (file, aside), (its_log, write_log.log_of(aside)):
                create_private(target)
                with target.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
                    copy.flush()
                    os.fsync(copy.fileno())
    except OSError as error:
        for target in aside, write_log.log_of(aside):
            target.unlink(missing_ok=True)
        raise OSError(f"{path} is copied before the log beside it is applied, and that failed: {error}") from error
    log.warning(
        "Applying the log that an earlier release or another program left beside %s. That is right unless you have "
        "since copied a backup over the file: if so, stop the bot and run fantan restore with that backup. "
        "The file and the log are kept as they were for a month, as %s and its -wal",
        path,
        aside,
    )


def set_foreign_log_aside(path: Path) -> None:
    """Keep SQLite from applying the log that a killed bot left to a backup that was copied into place."""
    if path.exists() and write_log.whose_log(path) is Log.FOREIGN:
        Path(f"{path}-shm").unlink(missing_ok=True)
        aside = write_log.log_of(path).rename(write_log.log_of(_unused_aside(path)))
        log.warning(
            "%s has been replaced, and is served as it is. The log of the file before it is now %s", path, aside
        )


def _unused_aside(path: Path) -> Path:
    while True:
        aside = path.with_name(f"{path.name}.replaced-{time.strftime('%Y%m%d-%H%M%S')}")
        if not aside.exists() and not write_log.log_of(aside).exists():
            return aside
        time.sleep(0.2)


def back_up(source: Path, target: Path) -> None:
    """Write a consistent, checked copy, even while the bot plays. Never overwrites, and leaves no half-made file."""
    with closing(Copy(source, target)) as copy:
        copy.write()
        copy.keep()


class Copy:
    """A copy of a database on its way to `target`. It takes that name only once it is whole and checked."""

    def __init__(self, source: Path, target: Path) -> None:
        if target.exists():
            raise FileExistsError(f"{target} already exists; choose another name")
        if not target.parent.is_dir():
            raise FileNotFoundError(f"The folder {target.parent.resolve()} does not exist")
        remove_unfinished(target.parent, glob.escape(target.name))
        self._source, self._target = source, target
        self._partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
        self._closed = threading.Event()

    def write(self) -> None:
        with self._explained():
            self._partial.touch(mode=0o600)
            with (
                self._partial.open("r+b") as file,
                _reading(self._source) as original,
                write_log.connect(self._partial, "mode=rw") as copy,
            ):

                def flush(*_progress: int) -> None:
                    if self._closed.is_set():
                        raise InterruptedError
                    os.fsync(file.fileno())

                copy.execute("PRAGMA fullfsync=ON")
                original.backup(copy, pages=_PAGES_AT_ONCE, progress=flush)
                copy.execute("PRAGMA journal_mode=DELETE")  # one self-contained file
                write_log.disown_logs(copy)

    def keep(self) -> None:
        """Check what was written, and give it its name. Raises DamagedDatabase if the source is damaged."""
        with self._explained():
            with write_log.connect(self._partial, "mode=ro") as copy:
                copy.set_progress_handler(self._closed.is_set, 100_000)
                _check(copy, "integrity_check")
            self._partial.replace(self._target)

    def close(self) -> None:
        """Stop any step that another thread is taking, and delete what was not kept."""
        self._closed.set()
        remove_unfinished(self._target.parent, glob.escape(self._target.name))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            reason = getattr(error, "strerror", None) or error
            remedy = "Let this user write there" if isinstance(error, PermissionError) else "Make room there"
            raise OSError(f"{self._target.resolve()} cannot be written ({reason}). {remedy}.") from error
        except sqlite3.DatabaseError as error:
            raise file_trouble(self._source, error) from error


def remove_unfinished(folder: Path, pattern: str) -> None:
    """Delete the `.partial` files left by interrupted copies whose target names match the glob `pattern`."""
    for suffix in ("", "-journal", "-wal", "-shm"):
        for path in folder.glob(f"{pattern}.[0-9]*.partial{suffix}"):
            with suppress(OSError):
                path.unlink()


def restore(backup: Path, target: Path) -> Path | None:
    """Put a backup in place of `target`. Returns where the file that it replaced was moved to."""
    with suppress(sqlite3.DatabaseError):  # damage is what a restore is for
        set_foreign_log_aside(target)
    _require_idle(target)
    incoming, aside = target.with_name(f"{target.name}.incoming"), _unused_aside(target)
    if backup.resolve() != incoming.resolve():
        incoming.unlink(missing_ok=True)  # from a restore that was killed
    back_up(backup, incoming)
    replaced = target.exists()
    if replaced:
        shutil.copymode(target, incoming)
        incoming.chmod(incoming.stat().st_mode | 0o600)
    _hand_over(incoming, target if replaced else target.parent)
    # Move the write-ahead log with the old file: left behind, it would be applied to the restored one.
    Path(f"{target}-shm").unlink(missing_ok=True)
    for suffix in ("", "-wal"):
        if (old := Path(f"{target}{suffix}")).exists():
            old.rename(f"{aside}{suffix}").touch()  # it is kept for 30 days from now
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
