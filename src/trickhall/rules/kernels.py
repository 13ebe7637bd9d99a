"""Every game's kernels under one name: plain functions on integers, which numba can compile."""

from trickhall.games.deberc.kernels import *  # noqa: F403
from trickhall.games.kernels import *  # noqa: F403
from trickhall.games.kernels import ACE_TEN_ORDER, JACK_NINE_ORDER
from trickhall.games.trick_call.kernels import *  # noqa: F403

DEBERC_PLAIN_ORDER, DEBERC_TRUMP_ORDER = ACE_TEN_ORDER, JACK_NINE_ORDER
