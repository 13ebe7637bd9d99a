"""One replica from 250 to 2,500 tables, at a move per table every 3 seconds."""

from .under_load import under_load


async def measure(bench):
    for tables in (250, 2500):
        async with bench.system() as system:
            await system.start()
            options = ("--game", "trick_call", "--tables", tables, "--think-ms", 3000)
            window = await under_load(system, *options, seconds=20)
        name = f"{tables * 4:,} players"
        bench.report(f"{name}: throughput", window.moves / window.seconds, "moves/s")
        bench.report(f"{name}: CPU", 1e6 / window.moves_per_cpu_second, "µs a move")
        bench.report(f"{name}: confirmation, p99", window.latency_ms(0.99), "ms", under=100)
        bench.report(
            f"{name}: memory", window.memory_growth / tables / 1000, "KB a table", under=200
        )
