"""What people do: open, join, move, leave, time out, finish and rank. Nothing here knows of Discord."""
