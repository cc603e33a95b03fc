"""Achievements, and the rivals' remarks. Both follow from stored games."""
