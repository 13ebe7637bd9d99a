"""One replica with 20,000 players on binary sockets, at a move per table every 3 seconds."""

from trickhall.files import raise_open_file_limit
from trickhall.runtime.http.port import SHARE_OF_FILES

from .playing import crowd

PLAYERS = 20_000
FOR_CALLS = 100


async def measure(bench):
    # Each has a socket of their own, unless the limit on open files makes some of them share.
    sockets = min(PLAYERS, int(raise_open_file_limit() * SHARE_OF_FILES) - FOR_CALLS)
    bench.report("sockets", sockets)
    await crowd(bench, PLAYERS // 4, "--via", "socket", "--sockets", sockets, kilobytes_under=100)
