"""Trick Call's daily contest: two usual matches."""

from ..catalog import Game, Rules

RULES = Rules(Game.TRICK_CALL, 4)
MATCHES = 2
BY_LEAD = False
