"""Fan-Tan (Sevens) for Discord."""

import fantan_old_names

__version__ = "1.2.0"

fantan_old_names.keep_working(__file__)
