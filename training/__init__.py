"""Trains the bots' networks by self-play. It is no part of the installed package."""
