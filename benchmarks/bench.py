"""What every benchmark is given: real servers, and a way to report its figures."""

import time
from pathlib import Path

from harness.system import system_of_its_own


class Bench:
    def __init__(self, peers: Path | None, rows: str):
        self.peers = peers
        self.rows = rows

    system = staticmethod(system_of_its_own)

    def report(self, name, value, unit="", *, at_least=None, under=None):
        verdict = ""
        if at_least is not None:
            verdict = f"target at least {at_least:,}: {'met' if value >= at_least else 'MISSED'}"
        if under is not None:
            verdict = f"target under {under:,}: {'met' if value < under else 'MISSED'}"
        figure = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
        print(f"  {name:<62} {figure:>9} {unit:<14} {verdict}".rstrip(), flush=True)


async def milliseconds(call):
    """How long an awaitable takes."""
    began = time.perf_counter()
    await call
    return (time.perf_counter() - began) * 1000
