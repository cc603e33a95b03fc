"""Running a table, from its lobby to its last move: seats, options, turns, deadlines and storage. No Discord code."""
