"""Sanctions, flags and what players are told of them: what the moderators' console stands on."""
