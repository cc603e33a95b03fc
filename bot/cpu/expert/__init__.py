"""The expert. Its kernels need Numba, which is large and slow to import, so they are reached through `loader`."""

import importlib.util
import os
import platform
import threading
from typing import TYPE_CHECKING, Final

from bot.cpu import taught
from bot.game.rules import Rules

if TYPE_CHECKING:
    from bot.cpu.expert.player import Expert

FAN_TAN: Final = "fan_tan"
REGIONAL: Final = "regional"
#: The package of each set of kernels. A set is compiled and loaded only when needed. The regional one uses Fan-Tan's.
PARTS: Final = {FAN_TAN: __name__, REGIONAL: f"{__name__}.regional"}
#: The part for rules that the expert does not know. It is never available.
UNTAUGHT: Final = "untaught"
CAUSES: Final = ("off", "missing", "killed", "failed")


class ExpertUnavailable(RuntimeError):
    """This machine cannot run the expert. The message says why."""


def part_for(rules: Rules) -> str:
    if not taught.knows(rules):
        return UNTAUGHT
    return REGIONAL if rules.game in taught.REGIONAL_GAMES else FAN_TAN


class Loader:
    """Whether the expert can run in this process, and which of its parts are loaded."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._allowed = True
        self._loaded: Expert | None = None
        self._failure: str | None = None
        self._failed_parts: dict[str, str] = {}
        self._killed: set[str] = set()
        self._warm: set[str] = set()

    def allow(self, allowed: bool) -> None:
        """Turn every part on or off, for the whole process."""
        self._allowed = allowed

    def why_unavailable(self, part: str = FAN_TAN) -> str | None:
        """The reason that the expert is off, if it is. This imports nothing."""
        if part == UNTAUGHT:
            return "it has not been taught these rules"
        if not self._allowed:
            return "its host has set EXPERT=off"
        if self._loaded is None and importlib.util.find_spec("numba") is None:
            machine = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
            return f"Numba is not installed, or has no build for this machine ({machine})"
        return self._failure or self._failed_parts.get(FAN_TAN) or self._failed_parts.get(part)

    def cause(self, part: str = FAN_TAN) -> str:
        """Which of `CAUSES` turned the expert off, for those who do not read English."""
        if not self._allowed:
            return "off"
        if self._failure or not self._failed_parts:
            return "missing"
        return "killed" if self._killed & {FAN_TAN, part} else "failed"

    def fail(self, part: str, reason: str, *, killed: bool = False) -> ExpertUnavailable:
        """Turn a part off until the next start. Returns the error to raise."""
        self._failed_parts[part] = reason
        if killed:
            self._killed.add(part)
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

    def warm_up(self, part: str = FAN_TAN) -> None:
        """Load all of a part's kernels into this process, compiling any that are not in the cache."""
        self.load().warm_up()
        if part != FAN_TAN:
            self.load().regional.warm_up()
        self._warm.update((FAN_TAN, part))

    def is_warm(self, part: str) -> bool:
        return part in self._warm and not self.why_unavailable(part)


#: Compiled code belongs to a process, so there is one of these.
loader = Loader()
