"""Hints, reviews, reports on finished games, and practice."""
