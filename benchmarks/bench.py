"""What every benchmark is given: real servers, and a way to report its figures."""

import math
import time
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.system import empty_system
from trickhall.cli.local.postgres import Postgres


class Bench:
    def __init__(self, peers: Path | None):
        self.peers = peers

    @asynccontextmanager
    async def system(self):
        """A PostgreSQL and a NATS of its own, with no service started yet."""
        with TemporaryDirectory(prefix="trickhall-bench-") as folder:
            postgres = Postgres(Path(folder, "postgres"))
            await postgres.start()
            try:
                async with empty_system(Path(folder), postgres) as system:
                    yield system
            finally:
                await postgres.stop()

    def report(self, name, value, unit="", *, at_least=None, under=None):
        verdict = ""
        if at_least is not None:
            verdict = f"target at least {at_least:,}: {'met' if value >= at_least else 'MISSED'}"
        if under is not None:
            verdict = f"target under {under:,}: {'met' if value < under else 'MISSED'}"
        figure = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
        print(f"  {name:<62} {figure:>9} {unit:<14} {verdict}".rstrip(), flush=True)


def percentile(values, fraction):
    return sorted(values)[math.ceil(fraction * len(values)) - 1]


async def milliseconds(call):
    """How long an awaitable takes."""
    began = time.perf_counter()
    await call
    return (time.perf_counter() - began) * 1000
