"""A process that searches, one job at a time, for the ai service that started it.

Its standard input is a socket. It reads pickled jobs from that, and ends when that is closed.
"""

import os
import pickle
import select
import signal
import socket
import struct
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from trickhall.bots import conduct
from trickhall.bots.estimate import Estimate
from trickhall.bots.levels import FULL_SIZE
from trickhall.rules import Cards, Move, SeatView

NICENESS = 10
LENGTH = struct.Struct("!I")


class Failed(NamedTuple):
    cause: str


class Allowance:
    """Whether there is time for another round. It remembers having said no."""

    def __init__(self, seconds: float) -> None:
        self._until, self.ran_out = time.monotonic() + seconds, False

    def __call__(self) -> bool:
        self.ran_out = time.monotonic() > self._until
        return not self.ran_out


def framed(value: object) -> bytes:
    data = pickle.dumps(value)
    return LENGTH.pack(len(data)) + data


# The service names these in its jobs, and must not load numba itself.


def warm_up() -> None:
    from trickhall.bots import search

    search.warm_up()


def move(view: SeatView, seconds: float) -> tuple[Move, bool]:
    """And whether the search was cut short."""
    from trickhall.bots.search import master_move

    has_time = Allowance(seconds)
    return master_move(view, 0, FULL_SIZE, has_time), has_time.ran_out


def hint(view: SeatView, seconds: float) -> tuple[list[Estimate], bool]:
    from trickhall.bots.search import Search

    has_time = Allowance(seconds)
    return Search(view, 0).run(FULL_SIZE, has_time).estimates(), has_time.ran_out


def study(
    view: SeatView, move: Move, hands: Mapping[int, Cards], is_strong: bool
) -> tuple[conduct.Finding, float]:
    began = time.process_time()
    return conduct.study(view, move, hands, is_strong), time.process_time() - began


def _outcome(work: Callable[..., Any], *arguments: object) -> object:
    try:
        return work(*arguments)
    except Exception:
        return Failed(traceback.format_exc())


def _end_with_the_service() -> None:
    """Even in the middle of compiling."""
    hang_ups = select.poll()
    hang_ups.register(0, select.POLLHUP)
    hang_ups.poll()
    os._exit(0)


def main() -> None:
    # Ctrl-C reaches the whole group, and it is for the service to end this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_service, daemon=True).start()
    os.nice(NICENESS)
    with suppress(OSError), socket.socket(fileno=0) as service, service.makefile("rb") as jobs:
        service.setblocking(True)
        while header := jobs.read(LENGTH.size):
            job = pickle.loads(jobs.read(*LENGTH.unpack(header)))
            service.sendall(framed(_outcome(*job)))
