"""Lets numba compile the very functions that the rules and the bots run as plain Python."""

import os
from hashlib import sha256
from inspect import getmembers, isfunction
from pathlib import Path
from types import ModuleType

import numba
from numba.extending import register_jitable

from trickhall.bots import features, ledger, unseen
from trickhall.bots.features import cards, deberc, rows, trick_call
from trickhall.rules import kernels

from . import stakes, world

_SHARED = (kernels, ledger, features, rows, cards, deberc, trick_call, unseen, world, stakes)


def make_compilable(module: ModuleType) -> None:
    for _, function in getmembers(module, isfunction):
        if function.__module__ == module.__name__:
            # Counting references to arrays costs more than these small functions do.
            register_jitable(_nrt=False, error_model="numpy")(function)


for _module in _SHARED:
    make_compilable(_module)

# numba's cache misses edits to the functions that a cached one calls, so they name its folder.
_sources = b"".join(Path(str(module.__file__)).read_bytes() for module in _SHARED)
_folder = Path(__file__).parent.parent / "build" / "numba" / sha256(_sources).hexdigest()[:16]
numba.config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = str(_folder)

compiled = numba.njit(cache=True, fastmath=True, error_model="numpy")
