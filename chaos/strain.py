"""`trickhall`, whose event loop is saturated for a while after each SIGUSR1: `strain ARGS...`."""

import asyncio
import signal
import sys
import time

from trickhall.cli.main import main

SECONDS = 5.0
TURN_SECONDS = 0.15


def hog(until):
    """As a backlog of calls would, it leaves each task one step in a turn."""
    time.sleep(TURN_SECONDS)
    if time.monotonic() < until:
        asyncio.get_running_loop().call_soon(hog, until)


def on_signal(*_):
    asyncio.get_running_loop().call_soon_threadsafe(hog, time.monotonic() + SECONDS)


if __name__ == "__main__":
    signal.signal(signal.SIGUSR1, on_signal)
    sys.exit(main(sys.argv[1:]))
