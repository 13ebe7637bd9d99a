"""The rated queue."""
