"""The screens of one table, from its lobby to its result."""
