"""Matches as files: the three formats of an export, written and read back."""
