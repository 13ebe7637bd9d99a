"""Which replica owns a match, and how a client on another one reaches it."""
