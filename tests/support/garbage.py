"""Keeping the garbage collector from going through every imported module again and again."""

import gc


def pytest_collection_finish():
    """The bot does the same once it has started."""
    gc.freeze()
    gc.set_threshold(5000)
