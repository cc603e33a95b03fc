"""Exit statuses, and the error that carries one."""

import errno
from typing import Final

OK: Final = 0
FAILED: Final = 1
USAGE: Final = 2
#: Restarting will not help, so a service manager should not restart the bot on this status.
BAD_CONFIGURATION: Final = 78


class Stop(Exception):
    """End the command with this message and status."""

    def __init__(self, message: str, status: int = FAILED) -> None:
        super().__init__(message)
        self.status = status


def system_trouble(error: OSError) -> str:
    """What the operating system refused, with the remedy for a full disk."""
    if error.errno not in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
        return str(error)
    return f"{error.filename or 'The output'} cannot be written ({error.strerror}). Make room, or use another disk."
