"""Deberc: a game of trumps, runs and points, for two to four seats."""
