"""Storage: the schema, its migrations and every query. Plain values go in and come out."""
