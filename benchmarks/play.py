"""Moves per CPU-second of the whole system, beside the peers if their folder is given."""

import asyncio
import json
import subprocess

from .under_load import under_load

TRICK_CALL = ("--game", "trick_call")
SATURATED = ("--tables", 64)
PACED = ("--tables", 500, "--think-ms", 1000)
MOVES_PER_MATCH = 176
SECONDS = 20


async def measure(bench):
    saturated = await _whole_system(bench, *TRICK_CALL, *SATURATED)
    _report(bench, "Saturated", saturated)
    bench.report(
        "Saturated: sent to all four seats",
        saturated.bytes_sent / saturated.moves,
        "bytes a move",
        under=400,
    )
    await _compare(
        bench,
        "Saturated",
        saturated,
        SATURATED,
        {"bgio-postgres": 10, "bgio-memory": 1, "colyseus": None},
    )

    paced = await _whole_system(
        bench, *TRICK_CALL, *PACED, "--stagger", MOVES_PER_MATCH, settles_at=550
    )
    _report(bench, "Paced", paced, p99_under=30)
    await _compare(
        bench, "Paced", paced, PACED, {"bgio-postgres": 5, "bgio-memory": None, "colyseus": None}
    )

    _report(bench, "Saturated Deberc", await _whole_system(bench, "--game", "deberc", *SATURATED))


async def _whole_system(bench, *options, settles_at=None):
    async with bench.system() as system:
        await system.start()
        return await under_load(system, *options, seconds=SECONDS, settles_at=settles_at)


def _report(bench, name, window, p99_under=None):
    bench.report(name, window.moves_per_cpu_second, "moves/CPU-s")
    for part, seconds in window.cpu.items():
        bench.report(f"{name}: CPU of {part}", seconds / window.moves * 1e6, "µs a move")
    bench.report(
        f"{name}: CPU of the load generator, not counted",
        window.load_cpu / window.moves * 1e6,
        "µs a move",
    )
    bench.report(f"{name}: throughput", window.moves / window.seconds, "moves/s")
    bench.report(f"{name}: confirmation, p50", window.latency_ms(0.5), "ms")
    bench.report(f"{name}: confirmation, p99", window.latency_ms(0.99), "ms", under=p99_under)


async def _compare(bench, name, window, options, least_ratios):
    for peer, least in least_ratios.items() if bench.peers else ():
        command = [bench.peers / "run", peer, *map(str, options)]
        run = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
        assert run.returncode == 0, f"{peer} failed:\n{run.stderr[-2000:]}"
        theirs = json.loads(run.stdout.splitlines()[-1])
        bench.report(f"{name}: {peer}", theirs["moves_per_cpu_s"], "moves/CPU-s")
        bench.report(f"{name}: {peer}, p99", theirs["p99_ms"], "ms")
        ratio = window.moves_per_cpu_second / theirs["moves_per_cpu_s"]
        bench.report(f"{name}: ratio to {peer}", ratio, "times", at_least=least)
