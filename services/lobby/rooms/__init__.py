"""Private and public tables, before and between their matches."""
