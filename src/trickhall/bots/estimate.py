"""What a move is worth. Apart from the networks, so that it can be read without NumPy."""

from typing import NamedTuple

from trickhall.rules import Move


class Estimate(NamedTuple):
    """A move, and what should come of it in this deal if every seat then plays as the expert."""

    move: Move
    value: float
    """The side's points, less the mean of the other sides' points."""
    loss: float
    """How far its value is below that of the best move."""
    error: float
    """The standard error of the loss."""
