"""Bots for every game. Each is given one seat's view, and nothing else."""

from .levels import Level, choose
from .plain import plain_move

__all__ = ["Level", "choose", "plain_move"]
