"""Fan-Tan (Sevens) for Discord."""

__version__ = "1.3.0"
