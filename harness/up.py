"""`trickhall up` as a user runs it, on the data folder that the environment names."""

import asyncio
import re
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from .system import free_port

TRICKHALL = [sys.executable, "-m", "trickhall"]


def until(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Up(psutil.Popen):
    def __init__(self, log, *options):
        self.log = log
        # It binds them seconds after choosing, and its own choice may go to another test by then.
        ports = [f"--port={free_port()}", f"--web-port={free_port()}"]
        with log.open("w") as output:
            super().__init__(
                [*TRICKHALL, "up", *ports, *options],
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    def ready(self):
        until(lambda: "trickhall is ready" in self.log.read_text() or self.poll() is not None)
        assert self.poll() is None, self.log.read_text()
        return self

    def server(self, name):
        """By its folder's mark, which a child that only tells its version never has."""
        for child in self.children():
            with suppress(psutil.NoSuchProcess):
                is_marked = re.search("trickhall-[0-9a-f]{20}", " ".join(child.cmdline()))
                if child.name() == name and is_marked:
                    return child
        return None


async def command(*words):
    """Runs `trickhall` in another terminal, and returns the finished process."""
    line = [*TRICKHALL, *map(str, words)]
    return await asyncio.to_thread(subprocess.run, line, capture_output=True, text=True)
