"""Puzzles and lessons: late positions of a two-player round, each with all its lines of play worked out."""
