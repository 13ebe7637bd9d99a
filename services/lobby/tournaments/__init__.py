"""Swiss tournaments: who is in them, who plays whom, and how they stand."""
