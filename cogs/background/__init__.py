"""What outlives a click: tasks, alarms, and the worker that runs every job."""
