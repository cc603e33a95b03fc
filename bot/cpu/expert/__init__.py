"""The expert. Its kernels need Numba, which is large and slow to import, so they are reached through `loader`."""

import importlib.util
import os
import platform
import threading
from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from bot.cpu.expert.player import Expert

CAUSES: Final = ("off", "missing", "killed", "failed")


class ExpertUnavailable(RuntimeError):
    """This machine cannot run the expert. The message says why."""


class Loader:
    """Whether the expert can run in this process, and whether it is loaded."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._allowed = True
        self._loaded: Expert | None = None
        self._failure: str | None = None
        self._cause = "missing"
        self._warm = False

    def allow(self, allowed: bool) -> None:
        """Turn the expert on or off, for the whole process."""
        self._allowed = allowed

    def why_unavailable(self) -> str | None:
        """The reason that the expert is off, if it is. This imports nothing."""
        if not self._allowed:
            return "its host has set EXPERT=off"
        if self._loaded is None and importlib.util.find_spec("numba") is None:
            machine = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
            return f"Numba is not installed, or has no build for this machine ({machine})"
        return self._failure

    def cause(self) -> str:
        """Which of `CAUSES` turned the expert off, for those who do not read English."""
        return self._cause if self._allowed else "off"

    def fail(self, reason: str, *, killed: bool = False) -> ExpertUnavailable:
        """Turn the expert off until the next start. Returns the error to raise."""
        self._failure, self._cause = reason, "killed" if killed else "failed"
        return ExpertUnavailable(reason)

    def load(self) -> "Expert":
        """Import the kernels, once. The first call is slow, so keep it off the event loop."""
        with self._lock:
            if self._loaded is None:
                if reason := self.why_unavailable():
                    raise ExpertUnavailable(reason)
                # Nothing here multiplies matrices, and NumPy would start a thread for each of a large host's cores.
                os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
                try:
                    from bot.cpu.expert.player import Expert
                except (ImportError, OSError) as error:
                    self._failure = f"Numba does not load on this machine ({type(error).__name__})"
                    raise ExpertUnavailable(self._failure) from error
                self._loaded = Expert()
            return self._loaded

    def warm_up(self) -> None:
        """Load the kernels into this process, compiling any that are not in the cache."""
        self.load().warm_up()
        self._warm = True

    def is_warm(self) -> bool:
        return self._warm and not self.why_unavailable()


#: Compiled code belongs to a process, so there is one of these.
loader = Loader()
