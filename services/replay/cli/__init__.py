"""The commands. The server imports none of this."""
