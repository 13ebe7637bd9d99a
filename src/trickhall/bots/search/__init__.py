"""The master's search, for any game. Importing it loads numba, and its first use compiles."""

from .trials import Search, master_move, warm_up

__all__ = ["Search", "master_move", "warm_up"]
