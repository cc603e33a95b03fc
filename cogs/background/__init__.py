"""Tasks, alarms and daily jobs, which outlive a click."""
