"""What the bot does when nobody clicks: deadlines, tournaments, daily posts, and events from Discord."""
