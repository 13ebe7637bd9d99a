"""Runs `trickhall load` against a system, and measures the servers over a window of it."""

import asyncio
import json
import re
import signal
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import psutil

from harness.figures import percentile

WARM_UP_SECONDS = 5


@dataclass
class Window:
    moves: int
    seconds: float
    cpu: dict
    """Seconds of CPU: the services', PostgreSQL's and NATS's."""
    load_cpu: float
    latencies_ms: list
    bytes_sent: int
    memory_growth: int
    """Of the service processes, since before the load began."""
    cpu_of: dict
    memory_of: dict
    """These two are by the id of each service process: its seconds, and its bytes at the end."""

    @property
    def moves_per_cpu_second(self):
        return self.moves / sum(self.cpu.values())

    def latency_ms(self, fraction):
        return percentile(self.latencies_ms, fraction)


def cpu_seconds(pid):
    """Of a process, its live children, and those that it has reaped."""
    root, total = psutil.Process(pid), 0.0
    for process in (root, *root.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


async def under_load(system, *options, seconds, settles_at=None, **settings):
    """The window begins after a warm-up, and once the moves a second are down to `settles_at`."""
    services = [psutil.Process(process.pid) for process in system.processes]
    idle_memory = sum(process.memory_info().rss for process in services)
    command = [sys.executable, "-m", "trickhall", "load", "--json", "--seconds", 3600, *options]
    load = await asyncio.create_subprocess_exec(
        *map(str, command),
        env=system.environment(settings),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )

    async def reading():
        line = await load.stdout.readline()
        assert line, "the load generator stopped"
        return json.loads(line)

    def cpu():
        return {
            **{process.pid: cpu_seconds(process.pid) for process in services},
            "PostgreSQL": cpu_seconds(system.postgres.pid),
            "NATS": cpu_seconds(system.nats.pid),
            "load": cpu_seconds(load.pid),
        }

    try:
        earlier, calm = await reading(), 0
        while calm < WARM_UP_SECONDS:
            first = await reading()
            rate = (first["moves"] - earlier["moves"]) / (first["seconds"] - earlier["seconds"])
            earlier, calm = first, calm + 1 if settles_at is None or rate <= settles_at else 0
        cpu_before, bytes_before = cpu(), _bytes_received(load.pid)

        latencies, last = Counter(), first
        while last["seconds"] - first["seconds"] < seconds:
            last = await reading()
            latencies.update(dict(last["latencies_ms"]))
        used = {name: total - cpu_before[name] for name, total in cpu().items()}
        bytes_sent = _bytes_received(load.pid) - bytes_before
        memory_of = {process.pid: process.memory_info().rss for process in services}
    finally:
        with suppress(ProcessLookupError):
            load.send_signal(signal.SIGKILL)
        await load.wait()
    assert not last["errors"], last
    assert not last["lost"], last
    load_cpu = used.pop("load")
    cpu_of = {process.pid: used.pop(process.pid) for process in services}
    return Window(
        last["moves"] - first["moves"],
        last["seconds"] - first["seconds"],
        {"services": sum(cpu_of.values())} | used,
        load_cpu,
        list(latencies.elements()),
        bytes_sent,
        sum(memory_of.values()) - idle_memory,
        cpu_of,
        memory_of,
    )


def _bytes_received(pid):
    """TCP payload on all of a process's connections, as the kernel counts it."""
    sockets = subprocess.run(["ss", "-tinpOH"], capture_output=True, text=True, check=True).stdout
    return sum(map(int, re.findall(rf"pid={pid},.*bytes_received:(\d+)", sockets)))
