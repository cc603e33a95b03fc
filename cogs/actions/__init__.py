"""What each command and button does: ask the tables, then answer with a screen."""
