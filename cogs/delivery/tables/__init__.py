"""Keeping each table's board, hands and turn ping up to date."""
