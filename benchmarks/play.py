"""Moves per CPU-second of the whole system, beside the peers if their folder is given."""

from .playing import PACED, SATURATED, TRICK_CALL, compare, paced, peers_at, report, whole_system

SATURATED_RATIOS = {
    "socket": {"bgio-memory": 1.5},
    "json": {"bgio-memory": 0.9},
    "grpc": {"bgio-postgres": 10},
}
NAMES = {"socket": "Binary sockets", "json": "JSON sockets", "grpc": "gRPC"}


async def measure(bench):
    peers = await peers_at(
        bench, "Saturated", SATURATED, "bgio-postgres", "bgio-memory", "colyseus"
    )
    for via, least_ratios in SATURATED_RATIOS.items():
        name = f"{NAMES[via]}, saturated"
        window = await whole_system(bench, *TRICK_CALL, *SATURATED, "--via", via)
        report(bench, name, window)
        sent, most = window.bytes_sent / window.moves, None if via == "json" else 400
        bench.report(f"{name}: sent to all four seats", sent, "bytes a move", under=most)
        compare(bench, name, window, peers, least_ratios)

    peers = await peers_at(bench, "Paced", PACED, "bgio-memory", "colyseus")
    window = await paced(bench, "socket")
    report(bench, "Binary sockets, paced", window, p99_under=30)
    compare(bench, "Binary sockets, paced", window, peers, {"bgio-memory": 2})
