"""Serves the browser client's files."""
