"""Filling Numba's cache from another process, so that the compiler's memory and time are never the bot's.

Such a process runs this module.
"""

import importlib.metadata
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Final

from bot.cpu import expert
from bot.cpu.expert.kernel_files import sources

#: Seconds. It takes well under a minute on an idle machine, and this process gives way to all others.
TIME_LIMIT: Final = 600
_NICENESS: Final = 10
#: Numba keeps the memory that compiling takes, so each half of the kernels is compiled by a process of its own.
_FIRST_HALF, _THE_REST = "first", "rest"
_STILL_THERE: Final = b"\0"


class Stopped(Exception):
    """The compiler was stopped on purpose."""


class Compiler:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self.stopped = False

    def fill_cache(self) -> None:
        """Compile the kernels and wait for it, or raise ExpertUnavailable. Numba is not imported here."""
        self._run(_FIRST_HALF)
        self._run(_THE_REST)

    def _run(self, part: str) -> None:
        with self._lock:
            if self.stopped:
                raise Stopped
            try:
                child = self._child = _launch(part)
            except OSError as error:
                raise expert.loader.fail(f"its compiler could not be started ({error.strerror})") from error
        with child:
            try:
                said = child.communicate(timeout=TIME_LIMIT)[0].replace(_STILL_THERE, b"").decode(errors="replace")
            except subprocess.TimeoutExpired:
                child.kill()
                raise expert.loader.fail(f"its compilation did not finish in {TIME_LIMIT / 60:g} minutes") from None
        status = child.returncode
        if self.stopped:
            raise Stopped
        if status < 0 or "MemoryError" in said:
            raise expert.loader.fail("its first compilation was killed, most likely for lack of memory", killed=True)
        if status:
            raise expert.loader.fail("its first compilation failed") from RuntimeError(said.strip()[-2000:])

    def stop(self) -> None:
        with self._lock:
            self.stopped = True
            if self._child:
                self._child.kill()


def is_cached() -> bool:
    """Whether a compilation for this code and this machine has finished, and its files are still there."""
    try:
        receipt = json.loads(_receipt().read_bytes())
        return receipt["for"] == _circumstances() and all(Path(file).exists() for file in receipt["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _launch(part: str) -> "subprocess.Popen[bytes]":
    _receipt()  # which may choose the cache's folder, for both processes
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, part],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(os.path.abspath(one) for one in sys.path)},  # noqa: PTH100
        # Ctrl+C is for the bot, which then stops this process itself.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )


def _circumstances() -> list[str]:
    """All that makes Numba compile again when it changes."""
    processor = platform.processor() if sys.platform == "win32" else platform.machine()
    with suppress(OSError):
        described = Path("/proc/cpuinfo").read_text(encoding="utf-8", errors="replace")
        processor += str(sorted(set(re.findall(r"(?m)^(?:model|flags|Features|CPU part)\s*:.*", described))))
    files = [f"{path} {path.stat().st_mtime_ns} {path.stat().st_size}" for path in sources(Path(__file__).parent)]
    return [sys.version, importlib.metadata.version("numba"), processor, *files]


def _receipt() -> Path:
    """A file in the first of the folders that Numba would try which can be written."""
    name, folders = f"expert.{sys.implementation.cache_tag}.compiled", [Path(__file__).parent / "__pycache__"]
    with suppress(RuntimeError):  # a service's user may have no home folder
        folders.append(Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "numba"))
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        folders.insert(0, Path(chosen))
    for folder in folders:
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder / name
    os.environ["NUMBA_CACHE_DIR"] = _scratch().name
    return Path(_scratch().name, name)


@cache
def _scratch() -> "tempfile.TemporaryDirectory[str]":
    """A cache for as long as this process lives."""
    return tempfile.TemporaryDirectory(prefix="fantan-")


def _give_way() -> None:
    """Let the bot have the CPU, be the one to go when memory runs out, and never outlive it."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000", encoding="ascii")

    def follow_parent() -> None:
        # A write fails once the bot is gone. On Windows, a thread that waited to read would keep NumPy from loading.
        with suppress(OSError):
            while os.write(sys.stdout.fileno(), _STILL_THERE):
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def _compile(part: str) -> None:
    _give_way()
    if part == _FIRST_HALF:
        expert.loader.load().warm_up_sampler_and_solver()
        return
    circumstances = _circumstances()
    expert.loader.load().warm_up_play_outs()
    from bot.cpu.expert.jit import cache_files

    _receipt().write_text(json.dumps({"for": circumstances, "files": cache_files()}), encoding="utf-8")


if __name__ == "__main__":
    _compile(sys.argv[1])
