"""The ways in which the database fails. Every layer may catch these."""


class StorageUnavailable(RuntimeError):
    """The database is locked, full or out of reach. It may well come back."""


class WritesQueued(StorageUnavailable):
    """A write timed out in the queue. The writes ahead of it are held up by the database, or by a busy machine."""


class UnusableDatabase(RuntimeError):
    """The database is damaged, or is not one that this version may use. It has been left as it was."""


class DamagedDatabase(UnusableDatabase):
    """A SQLite file is corrupt, so a copy must take its place."""


class FileReplaced(UnusableDatabase):
    """A SQLite file was moved, deleted or replaced while it was open."""


class Duplicate(RuntimeError):
    """A write repeated a unique value, usually because a racing write got there first."""
