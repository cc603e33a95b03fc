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


def require_expert() -> None:
    if reason := expert.loader.why_unavailable():
        raise Refused("no_expert", why=reason, cause=expert.loader.cause())


class ExpertPool:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(THREADS, thread_name_prefix="search")
        # One job at a time, so that loading follows compiling.
        self._preparing = ThreadPoolExecutor(1, thread_name_prefix="prepare")
        self._compiler = compiling.Compiler()
        self._compiled: Future[None] | None = None
        self._loaded: Future[None] | None = None

    def compile(self) -> Future[None]:
        """Start compiling the expert in another process, unless that is done. Nothing is loaded here."""
        self._compiled = self._compiled or self._preparing.submit(self._compile)
        return self._compiled

    def warm_up(self) -> Future[None]:
        """Start loading the expert in the background, once it is compiled."""
        self.compile()
        self._loaded = self._loaded or self._preparing.submit(self._load)
        return self._loaded

    def close(self) -> None:
        self._compiler.stop()
        for pool in (self._preparing, self._pool):
            pool.shutdown(wait=False, cancel_futures=True)

    async def require_compiled(self) -> None:
        """Raise Refused if the expert is off, or ExpertNotReady while it is being compiled."""
        require_expert()
        if not (expert.loader.is_warm() or self.compile().done() or await asyncio.to_thread(compiling.is_cached)):
            raise ExpertNotReady
        require_expert()

    async def search(self, work: Callable[..., _T], *args: object) -> _T:
        """Run `work` on a search thread. Waits for the expert to load, but never for it to compile."""
        if not expert.loader.is_warm():
            await self.require_compiled()
            if not (await asyncio.wait([asyncio.wrap_future(self.warm_up())], timeout=_LONGEST_LOAD))[0]:
                raise ExpertNotReady
            require_expert()
        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, work, *args)
        except expert.ExpertUnavailable as error:
            raise Refused("no_expert", why=str(error), cause=expert.loader.cause()) from error

    def _compile(self) -> None:
        began = time.perf_counter()
        if expert.loader.is_warm():
            return
        with _reported():
            if reason := expert.loader.why_unavailable():
                raise expert.ExpertUnavailable(reason)
            if not compiling.is_cached():
                log.info("Compiling the expert in another process. This is done once.")
                self._compiler.fill_cache()
            log.info("The expert is ready (%.1f s)", time.perf_counter() - began)

    def _load(self) -> None:
        if not (expert.loader.why_unavailable() or expert.loader.is_warm() or self._compiler.stopped):
            with _reported(), _sharing_the_interpreter():
                self._pool.submit(expert.loader.warm_up).result()  # on a search thread, to make its solver table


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
def _reported() -> Iterator[None]:
    try:
        yield
    except (compiling.Stopped, CancelledError):
        log.debug("The expert was not ready before the bot stopped")
    except expert.ExpertUnavailable as error:
        detail = f"\n{error.__cause__}" if error.__cause__ else ""
        log.warning("The expert is off, with all that needs it, and hard stands in: %s%s", error, detail)
    except Exception:
        log.exception("The expert did not load")
        expert.loader.fail("it did not load")
