"""The `trickhall` command."""
