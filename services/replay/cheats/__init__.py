"""Looks for cheats in ended matches, and flags them for the moderators."""
