"""Settings, preferences, privacy, moderation and the greeting."""
