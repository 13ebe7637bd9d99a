"""Players' records, from the first visit to deletion."""
