"""Runs matches and keeps their log."""
