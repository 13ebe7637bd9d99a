"""Plays many matches through the public API while breaking things, then checks the promises."""
