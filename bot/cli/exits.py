"""Exit statuses, and the error that carries one."""

from typing import Final

OK: Final = 0
FAILED: Final = 1
USAGE: Final = 2
#: Restarting will not help, so a service manager must not.
BAD_CONFIGURATION: Final = 78


class Stop(Exception):
    """End the command with this message and status."""

    def __init__(self, message: str, status: int = FAILED) -> None:
        super().__init__(message)
        self.status = status
