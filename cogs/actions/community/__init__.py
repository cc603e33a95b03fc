"""Settings, preferences, privacy and moderation."""
