"""People and servers: their names, settings and privacy, and what moderators can do."""
