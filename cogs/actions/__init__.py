"""What each command and button does: call the services in `bot`, then answer with a screen."""
