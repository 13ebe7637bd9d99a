"""Replaces the last release with this code under load, rolls back, and upgrades again."""
