"""Fewer runs of the garbage collector, which by default takes about a twelfth of the tests' time."""

import gc


def pytest_configure():
    gc.set_threshold(50_000)
