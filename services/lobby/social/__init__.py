"""Friends, invitations and who is online."""
