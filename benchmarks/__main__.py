"""Runs the benchmarks named, or all of them. Run it on an otherwise idle machine."""

import argparse
import pkgutil
import time
from importlib import import_module
from pathlib import Path

import uvloop

from .bench import Bench


def main():
    modules = pkgutil.iter_modules([str(Path(__file__).parent)])
    found = {m.name: import_module(f"benchmarks.{m.name}") for m in modules if m.name != "__main__"}
    benchmarks = {name: module for name, module in found.items() if hasattr(module, "measure")}

    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(benchmarks))
    parser.add_argument("--peers", type=Path, help="the folder of the peers' `run` script")
    parser.add_argument("--rows", default="", metavar="REGEX", help="only these, of `interfaces`")
    args = parser.parse_args()
    if unknown := set(args.names) - benchmarks.keys():
        parser.error(f"there is no benchmark {unknown.pop()!r}")

    async def run_all():
        for name in args.names or benchmarks:
            began = time.monotonic()
            print(f"{name}: {benchmarks[name].__doc__.splitlines()[0]}", flush=True)
            await benchmarks[name].measure(Bench(args.peers, args.rows))
            print(f"  ({time.monotonic() - began:.0f} s)\n")

    uvloop.run(run_all())


main()
