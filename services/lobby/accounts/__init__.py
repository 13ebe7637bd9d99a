"""Who a player is: their ways in, and the logins that those open."""
