"""Backups of the whole database, the journal of what must outlast them, and restoring."""
