"""Starting, joining, playing and leaving a table."""
