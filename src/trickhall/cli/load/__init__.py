"""`trickhall load`: real players, who make random legal moves through the public API."""
