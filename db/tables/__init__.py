"""Queries on tables: their games, boards, invitations and deadlines, and the daily deal."""
