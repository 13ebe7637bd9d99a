"""What a move costs when its players are connected to a replica that does not own the match."""

import sys

from .under_load import under_load


async def measure(bench):
    costs = {}
    for name in ("local", "relayed"):
        async with bench.system() as system:
            owner = await system.start()
            gateway = owner
            if name == "relayed":
                gateway = system.add("table")
                gateway.program = [__name__]
                await gateway.start()
            options = ("--game", "trick_call", "--tables", 64)
            window = await under_load(system, *options, seconds=15, table_address=gateway.address)
        costs[name] = 1e6 / window.moves_per_cpu_second
        bench.report(f"A {name} move", costs[name], "µs of CPU")
    bench.report("Relayed against local", costs["relayed"] / costs["local"], "times", under=1.5)


def _serve_without_shards():
    """A table replica that never asks for a shard, so that it relays every move."""
    from trickhall.cli.main import main
    from trickhall.services.table.cluster.leases import Leases

    renew = Leases.renew
    Leases.renew = lambda *given, **options: renew(*given, **options | {"wants_shards": False})
    return main()


if __name__ == "__main__":
    sys.exit(_serve_without_shards())
