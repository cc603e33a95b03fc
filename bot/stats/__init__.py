"""Results, ratings, running totals, streaks and leaderboards."""
