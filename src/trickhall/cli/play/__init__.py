"""`trickhall play`: the terminal game. It knows no rules, and shows what the server's view says."""
