"""The Discord side: commands, buttons, screens, wording and delivery. No rules and no SQL."""
