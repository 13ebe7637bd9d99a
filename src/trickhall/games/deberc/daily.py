"""Deberc's daily contest: single deals, so that no pot or bide is carried from one to the next."""

from ..catalog import Game, Rules

RULES = Rules(Game.DEBERC, 2, target=0)
MATCHES = 8
BY_LEAD = True
