"""Who sits in which match, from starting it at table to hearing of its end."""
