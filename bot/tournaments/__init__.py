"""Tournaments: `tournament` is one at a moment, `transitions` change it, and `service` commits each change."""
