"""Storage: the schema, its migrations and every query. Plain values go in and come out."""

from db import old_names

old_names.keep_working(__file__)
