"""A generated sports shop."""
