"""Fan-Tan (Sevens) for Discord."""

from db import old_names

__version__ = "1.1.0"

old_names.keep_working(__file__)
