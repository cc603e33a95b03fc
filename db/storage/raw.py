"""Reading a SQLite file's bytes. On POSIX, closing a file drops every lock that the process holds on it."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from io import FileIO
from pathlib import Path
from typing import Final

_NEVER_CLOSED: Final[dict[tuple[int, int], int]] = {}
_TURN: Final = threading.Lock()


@contextmanager
def opened(path: Path) -> Iterator[FileIO]:
    """The file, from its start. It is only for what SQLite cannot be asked, since it stays open for good."""
    if os.name != "posix":
        with FileIO(path) as file:
            yield file
        return
    found = path.stat()
    with _TURN:
        if (key := (found.st_dev, found.st_ino)) not in _NEVER_CLOSED:
            _NEVER_CLOSED[key] = os.open(path, os.O_RDONLY)
        with FileIO(_NEVER_CLOSED[key], closefd=False) as file:
            file.seek(0)
            yield file
