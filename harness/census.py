"""Counts what a service process holds on to. As a program, it is `trickhall` with a census."""

import gc
import json
import signal
import sys
from collections import Counter

from harness.system import eventually

KINDS = ("Task", "TimerHandle", "Subscription", "LiveMatch", "Session", "Viewer")
MARK = '{"census": '


async def take_census(process):
    """The live objects of each kind, in a process whose `program` is this module."""
    taken = process.log.count(MARK)
    process.send_signal(signal.SIGUSR1)
    await eventually(lambda: process.log.count(MARK) > taken)
    line = [line for line in process.log.splitlines() if line.startswith(MARK)][-1]
    return json.loads(line)["census"]


def _report(*_):
    gc.collect()
    found = Counter(type(thing).__name__ for thing in gc.get_objects())
    sys.stderr.write(json.dumps({"census": {kind: found[kind] for kind in KINDS}}) + "\n")


if __name__ == "__main__":
    from trickhall.cli.main import main

    signal.signal(signal.SIGUSR1, _report)
    sys.exit(main())
