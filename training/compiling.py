"""Lets numba compile the very functions that the rules and the bots run as plain Python."""

import os
from hashlib import sha256
from inspect import getmembers, isfunction
from pathlib import Path
from types import ModuleType

import numba
from numba.extending import register_jitable

from trickhall.games import features, kernels, rows, slate, unseen, world
from trickhall.games.interface import modules_named

_OF_EACH_GAME = ("kernels", "slate", "features", "unseen", "world")
_SHARED = [kernels, slate, rows, features, unseen, world]
_SHARED += [module for name in _OF_EACH_GAME for module in modules_named(name).values()]

# Counting references to arrays costs more than these small functions do.
compilable = register_jitable(_nrt=False, error_model="numpy")


def make_compilable(module: ModuleType) -> None:
    for _, function in getmembers(module, isfunction):
        if function.__module__ == module.__name__:
            compilable(function)


for _module in _SHARED:
    make_compilable(_module)

# numba's cache misses edits to the functions that a cached one calls, so they name its folder.
_sources = b"".join(Path(str(module.__file__)).read_bytes() for module in _SHARED)
_folder = Path(__file__).parent.parent / "build" / "numba" / sha256(_sources).hexdigest()[:16]
numba.config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = str(_folder)

compiled = numba.njit(cache=True, fastmath=True, error_model="numpy")
