"""Running a `fantan` command through its real `main()` in this process, which saves a second or two of imports.

Use `tests.support.command.fantan` where the process matters: for locks, signals, real streams and what gets imported.
"""

import asyncio
import io
import logging
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from subprocess import CompletedProcess

import pytest

from bot.cli.main import main
from tests.support.command import NOWHERE


def call_main(*arguments, stdin=b"", **environment):
    """Takes and returns the same as `fantan`, except that `stdin` may also be an open text file."""
    arguments, stdout, stderr = list(map(str, arguments)), io.StringIO(), io.StringIO()
    with pytest.MonkeyPatch.context() as patch, _new_logging(), _signal_handlers_restored():
        for name, value in (NOWHERE | environment).items():
            patch.setenv(name, value)
        patch.setattr(sys, "stdin", _piped(stdin) if isinstance(stdin, bytes) else stdin)
        patch.setattr(sys, "stdout", stdout)
        patch.setattr(sys, "stderr", stderr)
        status = _outside_any_event_loop(_exit_status, arguments)
    assert "Traceback" not in stderr.getvalue(), stderr.getvalue()
    return CompletedProcess(arguments, status, stdout.getvalue(), stderr.getvalue())


def _piped(data):
    return io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)))


def _exit_status(arguments):
    try:
        return main(arguments)
    except SystemExit as stop:  # argparse exits by itself
        return stop.code


def _outside_any_event_loop(function, *arguments):
    """A command starts its own event loop, so one that an async test runs needs another thread."""
    if not _a_loop_is_running():
        return function(*arguments)
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def _a_loop_is_running():
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


@contextmanager
def _new_logging():
    """Take pytest's handlers away, so that the command logs to stderr. Undo what it configures afterwards."""
    root = logging.getLogger()
    before = {logger: (logger.level, logger.filters.copy()) for logger in _loggers()}
    handlers, root.handlers = root.handlers, []
    try:
        yield
    finally:
        root.handlers = handlers
        for logger in _loggers():
            level, logger.filters = before.get(logger, (logging.NOTSET, []))
            logger.setLevel(level)


def _loggers():
    root = logging.getLogger()
    return [root, *(one for one in root.manager.loggerDict.values() if isinstance(one, logging.Logger))]


@contextmanager
def _signal_handlers_restored():
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
