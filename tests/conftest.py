import gc
import logging
import os
import shutil
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings

from bot.cpu import expert
from bot.cpu.expert import compiling
from bot.runtime.settings import Settings

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

pytest_plugins = ["tests.support.quick_start", "tests.support.club", "tests.support.postgres", "tests.support.services"]

# With Python's default of 700 allocations, a tenth of the tests' time goes to looking for garbage.
gc.set_threshold(50_000)


def _freeze_loaded_code():
    """Spare the garbage collector from walking again through modules, which stay to the end."""
    gc.collect()
    gc.freeze()


def pytest_collection_finish():
    _freeze_loaded_code()


def pytest_terminal_summary(terminalreporter):
    """Give one line to each reason for skipping, where `-rs` would give one to each test."""
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
    for reason, count in reasons.items():
        terminalreporter.write_line(f"{count} skipped: {reason.removeprefix('Skipped: ')}")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark every wire test as slow: each waits on a real clock, and most start a process."""
    for item in items:
        if item.path.parent.name == "wire":
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def clean_folder(tmp_path, tmp_path_factory, monkeypatch):
    """No test sees the developer's own settings or database."""
    monkeypatch.chdir(tmp_path)
    for name in "HOME", "USERPROFILE":  # where the bot notes which database it ran on
        monkeypatch.setenv(name, str(tmp_path_factory.getbasetemp() / "homes" / tmp_path.name))
    for name in Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)
        monkeypatch.delenv(name, raising=False)
    yield
    expert.loader.allow(True)  # EXPERT=off in one test would last for the whole process


@pytest.fixture(autouse=True)
def logged_errors():
    """Any ERROR in the log fails the test, unless the test takes it from this list."""
    records = []
    handler = logging.Handler(logging.ERROR)
    handler.emit = records.append
    logging.getLogger().addHandler(handler)
    yield records
    logging.getLogger().removeHandler(handler)
    assert not [logging.Formatter().format(record) for record in records]


@pytest.fixture(scope="session")
def compiled():
    """The expert, loaded in this process. Its kernels are also cached on disk, for the processes that tests start."""
    if not compiling.is_cached():
        compiling.Compiler().fill_cache()
    expert.loader.warm_up()
    _freeze_loaded_code()
    return expert.loader.load()


@pytest.fixture(scope="session")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium: install it, or set CHROMIUM to its path")
    return found
