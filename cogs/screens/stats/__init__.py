"""Leaderboards and players' pages."""
