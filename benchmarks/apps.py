"""The rest of play over gRPC: paced tables, Deberc, and one replica with 10,000 players."""

from .playing import PACED, SATURATED, compare, crowd, paced, peers_at, report, whole_system


async def measure(bench):
    peers = await peers_at(bench, "Paced", PACED, "bgio-postgres")
    window = await paced(bench, "grpc")
    report(bench, "Paced", window, p99_under=30)
    compare(bench, "Paced", window, peers, {"bgio-postgres": 5})
    report(bench, "Saturated Deberc", await whole_system(bench, "--game", "deberc", *SATURATED))
    for tables in (250, 2500):
        await crowd(bench, tables, kilobytes_under=200)
