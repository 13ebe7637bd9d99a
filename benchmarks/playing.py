"""The loads that the benchmarks of play share, and the same loads on the peers."""

import asyncio
import json
import subprocess

from .under_load import under_load

TRICK_CALL = ("--game", "trick_call")
SATURATED = ("--tables", 64)
PACED = ("--tables", 500, "--think-ms", 1000)
MOVES_PER_MATCH = 176
SECONDS = 15


async def whole_system(bench, *options, settles_at=None):
    async with bench.system() as system:
        # All the load comes from one address, as from a gateway that does not name its clients.
        await system.start(web_streams_per_address=100_000)
        return await under_load(system, *options, seconds=SECONDS, settles_at=settles_at)


async def paced(bench, via):
    options = (*TRICK_CALL, *PACED, "--stagger", MOVES_PER_MATCH, "--via", via)
    return await whole_system(bench, *options, settles_at=550)


async def crowd(bench, tables, *options, kilobytes_under):
    window = await whole_system(
        bench, *TRICK_CALL, "--tables", tables, "--think-ms", 3000, *options
    )
    name = f"{tables * 4:,} players"
    bench.report(f"{name}: throughput", window.moves / window.seconds, "moves/s")
    bench.report(f"{name}: CPU", 1e6 / window.moves_per_cpu_second, "µs a move")
    bench.report(f"{name}: confirmation, p99", window.latency_ms(0.99), "ms", under=100)
    kilobytes = window.memory_growth / tables / 1000
    bench.report(f"{name}: memory", kilobytes, "KB a table", under=kilobytes_under)


def report(bench, name, window, p99_under=None):
    bench.report(name, window.moves_per_cpu_second, "moves/CPU-s")
    for part, seconds in (window.cpu | {"the load, not counted": window.load_cpu}).items():
        bench.report(f"{name}: CPU of {part}", seconds / window.moves * 1e6, "µs a move")
    bench.report(f"{name}: throughput", window.moves / window.seconds, "moves/s")
    bench.report(f"{name}: confirmation, p50", window.latency_ms(0.5), "ms")
    bench.report(f"{name}: confirmation, p99", window.latency_ms(0.99), "ms", under=p99_under)


async def peers_at(bench, name, options, *peers):
    """Each one's moves per CPU-second."""
    figures = {}
    for peer in peers if bench.peers else ():
        command = [bench.peers / "run", peer, *map(str, options)]
        run = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
        assert run.returncode == 0, f"{peer} failed:\n{run.stderr[-2000:]}"
        theirs = json.loads(run.stdout.splitlines()[-1])
        figures[peer] = theirs["moves_per_cpu_s"]
        bench.report(f"{name}: {peer}", figures[peer], "moves/CPU-s")
        bench.report(f"{name}: {peer}, p99", theirs["p99_ms"], "ms")
    return figures


def compare(bench, name, window, peers, least_ratios):
    for peer, theirs in peers.items():
        ratio, least = window.moves_per_cpu_second / theirs, least_ratios.get(peer)
        bench.report(f"{name}: ratio to {peer}", ratio, "times", at_least=least)
