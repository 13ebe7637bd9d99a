"""The games' features and worlds for compiled code: each call goes to the world's own game."""

from collections.abc import Callable
from typing import Any

from trickhall.games.interface import modules_named
from trickhall.games.slate import GAME

from .compiling import compilable


def _by_game(module: str, name: str, number: int = 0) -> Callable[..., Any]:
    """numba cannot index a list of functions, so this makes a chain of tests."""
    games = list(modules_named(module).values())
    own: Callable[..., Any] = getattr(games[number], name)
    if number == len(games) - 1:
        return own
    later = _by_game(module, name, number + 1)

    def dispatch(world: Any, *args: Any) -> Any:
        return own(world, *args) if world[GAME] == number else later(world, *args)

    # Cached machine code is linked by name.
    dispatch.__qualname__ = f"{name}_from_{number}"
    return compilable(dispatch)


describe_position = _by_game("features", "describe_position")
describe_move = _by_game("features", "describe_move")
deal = _by_game("world", "deal")
resample = _by_game("world", "resample")
hand_as_dealt = _by_game("world", "hand_as_dealt")
hand_at = _by_game("world", "hand_at")
legal_moves = _by_game("world", "legal_moves")
play = _by_game("world", "play")
settle = _by_game("world", "settle")
win_chance = _by_game("world", "win_chance")
