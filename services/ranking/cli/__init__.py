"""The commands that ranking adds to `trickhall`."""
