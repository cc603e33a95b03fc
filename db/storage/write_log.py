"""SQLite's write-ahead log, `fantan.db-wal`: emptying it into the file, and telling whether it is that file's log.

SQLite applies a log to whichever file has the right name, which corrupts a backup that was copied into place. So each
log is stamped, in the two numbers of the file's header that are the application's to use. `user_version` is a random
name for the file's present contents. `application_id` is the name of the contents on which the log was begun.
"""

import os
import secrets
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from enum import Enum, auto
from pathlib import Path
from typing import Final, NamedTuple

from db.errors import FileReplaced
from db.storage import raw

#: Seconds for which emptying the log waits for readers. Writes are blocked for that time too.
_FOR_READERS: Final = 0.1
#: Bytes in the index, `fantan.db-shm`, that SQLite makes even to read.
_INDEX_SIZE: Final = 32 * 1024


class Log(Enum):
    """What the log beside a file is."""

    NONE = auto()
    OWN = auto()
    #: It belongs to another file, or to another state of this one.
    FOREIGN = auto()
    #: A program that stamps no logs began it, so it may be either.
    UNSTAMPED = auto()


class _Stamp(NamedTuple):
    begun_on: int
    contents: int


def log_of(path: Path) -> Path:
    return Path(f"{path}-wal")


def is_empty(path: Path) -> bool:
    """Whether the file alone is the whole database."""
    try:
        return not log_of(path).stat().st_size
    except FileNotFoundError:
        return True


def connect(path: Path, parameters: str, timeout: float = 10) -> closing[sqlite3.Connection]:
    """Open a file that exists. `parameters` are those of a SQLite URI."""
    address = f"{path.resolve().as_uri()}?{parameters}"
    return closing(sqlite3.connect(address, uri=True, timeout=timeout, isolation_level=None))


def whose_log(path: Path) -> Log:
    if is_empty(path):
        return Log.NONE
    with connect(path, _read_only(path)) as with_log, connect(path, "immutable=1") as alone:
        with_log.execute("BEGIN")  # so that the file cannot move on to another log before it is read
        logged, filed = _stamp_of(with_log), _stamp_of(alone)
        if filed.begun_on != logged.begun_on:
            return Log.OWN if filed.contents == logged.begun_on else Log.FOREIGN
        if is_empty(path) or (logged.begun_on and _begins_with_header(path)):
            return Log.OWN  # it is being emptied into the file
        if _keeps_no_log(path):
            return Log.FOREIGN
        return Log.OWN if logged.contents and _begins_with_header(path) else Log.UNSTAMPED


def _begins_with_header(path: Path) -> bool:
    """Whether the first page in the log is page 1, as it is in a stamped one. SQLite holds no locks on a log."""
    with log_of(path).open("rb") as log:
        return int.from_bytes(log.read(36)[32:]) == 1


def _keeps_no_log(path: Path) -> bool:
    """Whether a file is in rollback-journal mode, as a backup is. SQLite will not say so while a log lies beside it."""
    with raw.opened(path) as file:
        return file.read(20)[18:] == b"\x01\x01"


def reading_parameters(path: Path) -> str:
    """The URI parameters that read a database as the bot would serve it, and that change and leave nothing."""
    if not log_of(path).exists():
        # Reading makes a log, and only a connection that may write removes it again.
        return "mode=rw" if os.access(path, os.W_OK) and has_room(path) else "immutable=1"
    return "immutable=1" if whose_log(path) is Log.FOREIGN else _read_only(path)


def has_room(path: Path) -> bool:
    """Whether a log's index can be made beside a file. It is tried, since free space says nothing of a quota."""
    with suppress(OSError):
        with tempfile.TemporaryFile(dir=path.parent) as trial:
            trial.write(bytes(_INDEX_SIZE))
        return True
    return False


def _read_only(path: Path) -> str:
    """The parameters that read a file with its log. On a full disk, they keep the log's index in memory."""
    try:
        with connect(path, "mode=ro") as connection:
            _stamp_of(connection)
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith("SQLITE_IOERR_SHM"):
            raise
        return "mode=ro&readonly_shm=1"
    return "mode=ro"


def _stamp_of(connection: sqlite3.Connection) -> _Stamp:
    # Without this, SQLite refuses a file that is shorter than its header says, as it is while a log is emptied into it.
    connection.execute("PRAGMA writable_schema=ON")
    return _Stamp(*(connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")))


def _rename_contents(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA user_version = {secrets.randbits(31)}")


def disown_logs(copy: sqlite3.Connection) -> None:
    """Stamp a copy so that no log of the original passes for its own."""
    copy.execute(f"PRAGMA application_id = {secrets.randbits(31)}")
    _rename_contents(copy)


class _Witness:
    """Notices a copy over a file whose log is empty: the stamp changes, though SQLite has seen no process commit."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._turn = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._closed = False
        self._version: int | None = None
        self._stamp: _Stamp | None = None

    def saw_a_copy(self) -> bool:
        with self._turn:
            if self._closed or not log_of(self._path).exists() or not is_empty(self._path):
                return False
            self._connection = self._connection or sqlite3.connect(
                f"{self._path.resolve().as_uri()}?mode=ro", uri=True, isolation_level=None, check_same_thread=False
            )
            (version,) = self._connection.execute("PRAGMA data_version").fetchone()
            with connect(self._path, "immutable=1") as alone:
                stamp = _stamp_of(alone)
            if not is_empty(self._path) or self._connection.execute("PRAGMA data_version").fetchone() != (version,):
                return False  # a write came in between
            if version != self._version:
                self._version, self._stamp = version, stamp
            return stamp != self._stamp

    def close(self) -> None:
        with self._turn:
            self._closed = True
            if self._connection:
                self._connection.close()


class WriteLog:
    """The log of a file that this process writes to."""

    def __init__(self, path: Path, patience: float) -> None:
        self._path = path
        self._patience = patience
        self._inode: int | None = None
        self._witness = _Witness(path)

    def is_empty(self) -> bool:
        return is_empty(self._path)

    def begin(self) -> None:
        """Stamp an empty log, before anything else is written to it."""
        self.require_same_file()
        with connect(self._path, "mode=rw", self._patience) as connection:
            connection.execute("PRAGMA synchronous=NORMAL")  # the write that follows flushes the stamp too
            connection.execute("BEGIN IMMEDIATE")
            if is_empty(self._path):
                connection.execute(f"PRAGMA application_id = {_stamp_of(connection).contents}")
                _rename_contents(connection)
            connection.execute("COMMIT")

    def empty(self) -> bool:
        """Move the log into the file. Returns False if a reader still needs it."""
        self.require_same_file()
        if is_empty(self._path):
            return True
        with connect(self._path, "mode=rw", _FOR_READERS) as connection:
            connection.execute("PRAGMA fullfsync=ON")
            connection.execute("PRAGMA synchronous=NORMAL")  # a checkpoint still flushes the log, and then the file
            try:
                _rename_contents(connection)  # a copy made part-way through this log has the earlier name
            except sqlite3.OperationalError as error:
                # On a full disk, it is the checkpoint that makes room.
                if not error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                    raise
            held = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        self.require_same_file()  # which notes the file's new stamp
        return not held

    @contextmanager
    def while_closing(self) -> Iterator[None]:
        """Close the other connections in this block. The last one that may write applies the log, whoever's it is."""
        self._witness.close()
        with ExitStack() as last:
            with suppress(OSError, sqlite3.Error):
                if whose_log(self._path) is Log.FOREIGN:
                    _stamp_of(last.enter_context(connect(self._path, "mode=ro")))
            yield

    def require_same_file(self) -> None:
        """Raise FileReplaced if the file is no longer the one that was opened. SQLite would go on writing."""
        try:
            inode = self._path.stat().st_ino
        except FileNotFoundError:
            inode = None
        self._inode = self._inode or inode
        if inode != self._inode or (inode and (whose_log(self._path) is Log.FOREIGN or self._witness.saw_a_copy())):
            raise FileReplaced(
                f"{self._path} was moved, deleted or replaced while the bot ran, and the last moves may be lost. "
                "Start the bot again once the file that you want is there."
            )
