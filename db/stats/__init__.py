"""Queries on results, running totals and leaderboards."""
