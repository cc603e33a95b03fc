"""The Discord side: commands, buttons, screens, wording and delivery. No rules and no SQL."""

from db import old_names

old_names.keep_working(__file__)
