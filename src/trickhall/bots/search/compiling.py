"""Lets numba compile the very functions that the rules and the bots run as plain Python."""

from collections.abc import Callable
from hashlib import sha256
from importlib.resources import files
from inspect import getmembers, getsource, isfunction
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from trickhall.games import cards, features, kernels, rows, slate, unseen, world
from trickhall.games.catalog import TERMS
from trickhall.games.interface import modules_named

F = TypeVar("F", bound=Callable[..., Any])

_OF_EACH_GAME = ("kernels", "slate", "features", "unseen", "world")
_SHARED = [kernels, slate, rows, features, unseen, world]
_SHARED += [module for name in _OF_EACH_GAME for module in modules_named(name).values()]

_SOURCES = [*map(getsource, [cards, *_SHARED]), (files(__package__) / "games.py").read_text()]
# The slate's fields follow the games and house rules, and are constants in the machine code.
_FIELDS = [[option.name for option in terms.options] for terms in TERMS.values()]
DIGEST = sha256(repr([_SOURCES, _FIELDS]).encode()).hexdigest()[:12]


def compilable(function: F) -> F:
    # Counting references to arrays costs more than these small functions do.
    return cast(F, register_jitable(_nrt=False, error_model="numpy")(function))


def named_for_cache(function: F) -> F:
    """numba's cache misses edits to what a function calls, so those are part of its name."""
    function.__qualname__ += f"_{DIGEST}"
    return function


def compiled(function: F) -> F:
    compile_ = numba.njit(cache=True, fastmath=True, error_model="numpy")
    return cast(F, compile_(named_for_cache(function)))


def _make_compilable(module: ModuleType) -> None:
    for _, function in getmembers(module, isfunction):
        if function.__module__ == module.__name__:
            compilable(function)


for _module in _SHARED:
    _make_compilable(_module)
