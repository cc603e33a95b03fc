"""The threads on which the expert is compiled, loaded and run, so that the event loop never waits for it."""

import asyncio
import logging
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Final, TypeVar

from bot.cpu import expert
from bot.cpu.expert import compiling
from bot.errors import ExpertNotReady, Refused

log = logging.getLogger(__name__)
_T = TypeVar("_T")

#: The number of search threads. Each keeps a solver table of 12.5 MB.
THREADS: Final = 2
#: Seconds for which a request waits for compiled kernels to load, which usually takes one or two.
_LONGEST_LOAD: Final = 30


def require_expert(part: str = expert.FAN_TAN) -> None:
    if part == expert.UNTAUGHT:
        raise Refused("expert_untaught")
    if reason := expert.loader.why_unavailable(part):
        raise Refused("no_expert", why=reason, cause=expert.loader.cause(part))


class ExpertPool:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(THREADS, thread_name_prefix="search")
        # One job at a time, in order: two compilers at once would need twice the memory.
        self._preparing = ThreadPoolExecutor(1, thread_name_prefix="prepare")
        # A separate thread, so that loading a compiled part need not wait for another part to compile.
        self._loading = ThreadPoolExecutor(1, thread_name_prefix="load")
        self._compiler = compiling.Compiler()
        self._compiled: dict[str, Future[None]] = {}
        self._warming: dict[str, Future[None]] = {}
        self._loaded: dict[str, Future[None]] = {}

    def compile(self, part: str = expert.FAN_TAN) -> None:
        """Start compiling a part of the expert in another process, unless that is done. Nothing is loaded here."""
        if part not in self._compiled and not expert.loader.is_warm(part):
            self._compiled[part] = self._preparing.submit(self._compile, part)

    def warm_up(self, part: str = expert.FAN_TAN) -> None:
        """Start loading a part of the expert in the background, once it is compiled."""
        if part in expert.PARTS and part not in self._warming and not expert.loader.is_warm(part):
            self.compile(part)
            self._warming[part] = self._preparing.submit(lambda: self._load_soon(part).result())

    def _load_soon(self, part: str) -> Future[None]:
        if part not in self._loaded:
            self._loaded[part] = self._loading.submit(self._load, part)
        return self._loaded[part]

    def close(self) -> None:
        self._compiler.stop()
        for pool in (self._preparing, self._loading, self._pool):
            pool.shutdown(wait=False, cancel_futures=True)

    async def require_compiled(self, part: str) -> None:
        """Raise Refused if a part of the expert is off, or ExpertNotReady while it is being compiled."""
        require_expert(part)
        self.compile(part)
        if not (
            expert.loader.is_warm(part)
            or self._compiled[part].done()
            or await asyncio.to_thread(compiling.is_cached, part)
        ):
            raise ExpertNotReady
        require_expert(part)

    async def search(self, work: Callable[..., _T], *args: object, part: str = expert.FAN_TAN) -> _T:
        """Run `work` on a search thread. Waits for the expert's `part` to load, but never for it to compile."""
        if not expert.loader.is_warm(part):
            await self.require_compiled(part)
            if not (await asyncio.wait([asyncio.wrap_future(self._load_soon(part))], timeout=_LONGEST_LOAD))[0]:
                raise ExpertNotReady
            require_expert(part)
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work, *args)
        except expert.ExpertUnavailable as error:
            raise Refused("no_expert", why=str(error), cause=expert.loader.cause(part)) from error

    def _compile(self, part: str) -> None:
        began = time.perf_counter()
        with _reported(part):
            if reason := expert.loader.why_unavailable(part):
                raise expert.ExpertUnavailable(reason)
            if not compiling.is_cached(part):
                log.info("Compiling the expert (%s) in another process. This is done once.", part)
                self._compiler.fill_cache(part)
            log.info("The expert is ready (%s, %.1f s)", part, time.perf_counter() - began)

    def _load(self, part: str) -> None:
        if not expert.loader.why_unavailable(part) and not self._compiler.stopped:
            with _reported(part), _sharing_the_interpreter():
                self._pool.submit(expert.loader.warm_up, part).result()  # on a search thread, to make its solver table


@contextmanager
def _sharing_the_interpreter() -> Iterator[None]:
    """Switch threads more often: loading holds the GIL for a second, and a database write needs it a hundred times."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(min(usual, 0.00005))
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


@contextmanager
def _reported(part: str) -> Iterator[None]:
    try:
        yield
    except (compiling.Stopped, CancelledError):
        log.debug("The expert (%s) was not ready before the bot stopped", part)
    except expert.ExpertUnavailable as error:
        detail = f"\n{error.__cause__}" if error.__cause__ else ""
        log.warning("The expert (%s) is off, with all that needs it, and hard stands in: %s%s", part, error, detail)
    except Exception:
        log.exception("The expert (%s) did not load", part)
        expert.loader.fail(part, "it did not load")
