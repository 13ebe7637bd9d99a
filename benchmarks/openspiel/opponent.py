"""OpenSpiel's own compiled ISMCTSBot, as a player for the arena.

It searches the current deal with uniformly random rollouts, for its side's true score less the
mean of the other sides'. Each simulation deals the unseen cards afresh, in keeping with the voids,
calls and shown cards. It is never given the real ones.
"""

import ctypes
import random
import subprocess
from importlib.util import find_spec
from pathlib import Path

import numba
import numpy as np
from numba.types import CPointer, float64, int64, void

from trickhall.bots.appraisal import SLATES
from trickhall.bots.search.batch import seed_compiled_code
from trickhall.bots.search.compiling import named_for_cache
from trickhall.bots.search.games import legal_moves, play, resample, settle
from trickhall.games import slate as at
from trickhall.games import world as worlds
from trickhall.games.world import HAND, MOST_MOVES, SIZE, points_lead

HERE = Path(__file__).parent
LIBRARY = HERE.parent.parent / "build" / "openspiel_bridge.so"
SIMULATIONS = 1000


def _callback(signature):
    compile_ = numba.cfunc(signature, cache=True, error_model="numpy")
    return lambda function: compile_(named_for_cache(function))


@_callback(int64(CPointer(int64), CPointer(int64)))
def _legal_moves(world, moves):
    return legal_moves(numba.carray(world, SIZE), numba.carray(moves, MOST_MOVES))


@_callback(void(CPointer(int64), int64))
def _play(world, move):
    play(numba.carray(world, SIZE), move)


@_callback(void(CPointer(int64)))
def _resample(world):
    resample(numba.carray(world, SIZE))


@_callback(void(CPointer(int64), CPointer(float64)))
def _leads(world, by_seat):
    settled = numba.carray(world, SIZE).copy()
    settle(settled)
    for seat in range(settled[at.SEATS]):
        by_seat[seat] = points_lead(settled, seat % settled[at.SIDES])


@_callback(void(CPointer(int64), CPointer(float64)))
def _scores(world, by_seat):
    settled = numba.carray(world, SIZE).copy()
    settle(settled)
    for seat in range(settled[at.SEATS]):
        by_seat[seat] = settled[worlds.CHANGE + seat % settled[at.SIDES]]


AIMS = {"lead": _leads, "score": _scores}


def _bridge():
    """Builds bridge.cc against the headers and the library that OpenSpiel's wheel ships."""
    pyspiel = Path(find_spec("pyspiel").origin)
    sources = [HERE / "bridge.cc", Path(worlds.__file__), Path(at.__file__), pyspiel]
    if not LIBRARY.exists() or LIBRARY.stat().st_mtime < max(s.stat().st_mtime for s in sources):
        folders = ("", "open_spiel/abseil-cpp", "open_spiel/json/include")
        layout = {
            "WORLD_SIZE": SIZE,
            "MOST_MOVES": MOST_MOVES,
            "TURN_FIELD": at.TURN,
            "PHASE_FIELD": at.PHASE,
            "HAND_FIELD": HAND,
            "PHASE_OVER": at.OVER,
        }
        command = ["c++", "-std=c++20", "-O2", "-DNDEBUG", "-shared", "-fPIC", "-o", LIBRARY]
        command += [f"-I{pyspiel.parent / folder}" for folder in folders]
        command += [f"-D{name}={value}" for name, value in layout.items()]
        LIBRARY.parent.mkdir(exist_ok=True)
        subprocess.run([*command, sources[0], pyspiel], check=True)
    search = ctypes.CDLL(LIBRARY).search
    search.restype = ctypes.c_int64
    search.argtypes = [*[ctypes.c_void_p] * 2, *[ctypes.c_int] * 2, ctypes.c_double, ctypes.c_int]
    return search


def ismcts_player(aim, exploration, seed, simulations=SIMULATIONS):
    search, chance = _bridge(), random.Random(seed)
    callbacks = (_legal_moves, _play, _resample, AIMS[aim])
    rules = (ctypes.c_void_p * 4)(*(callback.address for callback in callbacks))
    seed_compiled_code(seed)

    def move(match):
        view = match.view(match.turn)
        world = np.zeros(SIZE, np.int64)
        world[: at.SIZE] = SLATES[view.rules.game].slate_of(view)
        world[HAND + view.seat] = view.hand
        seats, search_seed = view.rules.seats, chance.getrandbits(31)
        code = search(rules, world.ctypes.data, seats, simulations, exploration, search_seed)
        return next(move for move in view.legal if at.move_code(move) == code)

    return move
