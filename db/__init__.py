"""Storage: the schema, its migrations and every query. Plain values go in and come out."""

import fantan_old_names

fantan_old_names.keep_working(__file__)
