"""`trickhall admin`: an operator's tools."""
