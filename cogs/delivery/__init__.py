"""Sending screens to Discord, and keeping the messages up to date when calls fail."""
