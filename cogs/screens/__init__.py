"""Building messages from tables, results and settings. Nothing here calls Discord."""
