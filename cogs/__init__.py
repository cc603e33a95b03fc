"""The Discord side: commands, buttons, screens, wording and delivery. No rules and no SQL."""

import fantan_old_names

fantan_old_names.keep_working(__file__)
