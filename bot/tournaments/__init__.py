"""Tournaments: `tournament` holds the state, `transitions` changes it, and `service` commits each change."""
