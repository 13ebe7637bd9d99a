"""The async SDK."""
