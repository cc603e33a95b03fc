"""The expert. Its kernels need Numba, which is slow to import, so they are reached through `load()`."""

import importlib.util
import platform
import threading
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.cpu.expert.player import Expert

_lock = threading.Lock()
_loaded: "Expert | None" = None
_failure: str | None = None


class ExpertUnavailable(RuntimeError):
    """This machine cannot run the expert. The message says why."""


def why_unavailable() -> str | None:
    """The reason that the expert is off, if it is. This imports nothing."""
    if _loaded is None and importlib.util.find_spec("numba") is None:
        machine = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
        return f"Numba is not installed, or has no build for this machine ({machine})"
    return _failure


def load() -> "Expert":
    """Import the kernels, once. The first call is slow, so keep it off the event loop."""
    global _loaded, _failure
    with _lock:
        if _loaded is None:
            if reason := why_unavailable():
                raise ExpertUnavailable(reason)
            try:
                from bot.cpu.expert.player import Expert
            except (ImportError, OSError) as error:
                _failure = f"Numba does not load on this machine ({type(error).__name__})"
                raise ExpertUnavailable(_failure) from error
            _loaded = Expert()
        return _loaded
