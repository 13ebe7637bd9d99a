"""One cell: the wait, and the CPU time of this process and all that it has started."""

import resource
import statistics
import time
from contextlib import contextmanager

import psutil

FEWEST_RUNS, MOST_RUNS = 3, 11
ENOUGH_SECONDS, MOST_SECONDS = 0.3, 1.5


class Stopwatch:
    def __init__(self):
        self._waits, self._costs = [], []

    def wants_more(self):
        runs, seconds = len(self._waits), sum(self._waits)
        limit = MOST_SECONDS if runs < FEWEST_RUNS else ENOUGH_SECONDS
        return runs < MOST_RUNS and seconds < limit

    @contextmanager
    def running(self):
        servers = [child.pid for child in psutil.Process().children(recursive=True)]
        spent = {pid: _cpu_seconds(pid) for pid in servers}
        own, began = _own_cpu_seconds(), time.perf_counter()
        yield
        own = _own_cpu_seconds() - own
        self._waits.append(time.perf_counter() - began)
        self._costs.append(own + sum(max(0, _cpu_seconds(pid) - spent[pid]) for pid in servers))

    def __str__(self):
        wait, cost = (statistics.median(each) * 1000 for each in (self._waits, self._costs))
        return "{} ({})".format(*(f"{ms:,.{int(ms < 10)}f}" for ms in (wait, cost)))


def _cpu_seconds(pid):
    """By Linux's clock for the process, which is finer than psutil's ticks."""
    try:
        return time.clock_gettime(~pid << 3 | 2)
    except OSError:
        if psutil.pid_exists(pid):
            raise
        return 0.0


def _own_cpu_seconds():
    """With that of the commands that have ended."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
