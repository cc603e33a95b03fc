"""How each connection to a SQLite file is set up."""

from typing import Any, Final

_PRAGMAS: Final = (
    "journal_mode=WAL",
    # These two keep a committed move through a power cut. On macOS a plain flush stops at the disk's own cache.
    "synchronous=FULL",
    "fullfsync=ON",
    "foreign_keys=ON",
    "secure_delete=ON",  # overwrites erased names
    "wal_autocheckpoint=0",  # `Database` empties the log itself
)


def configure(connection: Any, _record: Any) -> None:
    cursor = connection.cursor()
    for pragma in _PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
