"""Exports, history pages and the disk taken by the archive.

Speeds and sizes are for four people's Trick Call, and an export's time includes starting the
command. Memory and history need more matches than there is time to export at that size, so they
use two people's single deals of Deberc, copied in SQL.
"""

import asyncio
import hashlib
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from uuid import UUID

from harness.figures import percentile
from harness.past_matches import NEW_YEAR_MS, append_to_log, past_match
from trickhall.api.replay.v1 import replay_pb2 as pb
from trickhall.api.replay.v1.admin_pb2 import RebuildRequest
from trickhall.api.replay.v1.admin_pb2_grpc import ReplayAdminServiceStub
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.events import timestamp

from .bench import milliseconds

DIFFERENT_MATCHES = 100
LOGGED = 1_000
MODELS = LOGGED + DIFFERENT_MATCHES
EXPORTED = 6_000
FEW, MANY = 10_000, 100_000
STORED = 1_000_000
PLAYERS = 10_000

# Each copy ends a millisecond after the last, and takes its mode and players from its number.
COPY = f"""
    INSERT INTO matches
    SELECT n, {NEW_YEAR_MS} + n, lpad(to_hex(n), 32, '0')::uuid, 1 + n / {PLAYERS} % 4, game,
           false, false,
           ARRAY(SELECT md5(((n + seat * 997) % {PLAYERS})::text)::uuid
                 FROM generate_series(1, cardinality(players)) AS seat),
           summary, log
    FROM generate_series($1::bigint, $2) AS n
    JOIN (SELECT sequence, game, players, summary || ''::bytea AS summary, log || ''::bytea AS log
          FROM matches WHERE sequence > $3 AND sequence <= $3 + {DIFFERENT_MATCHES} OFFSET 0
    ) AS model ON model.sequence = $3 + 1 + n % {DIFFERENT_MATCHES}
"""


async def measure(bench):
    async with bench.system() as system:
        await system.start("table", "lobby", "replay")
        await disk_and_rebuild(bench, system)
        await add_copies_to_export(system)

        for name, target in (("records", 1000), ("parquet", 1000), ("events", None)):
            count = EXPORTED if target else LOGGED
            seconds, _ = await export(system, name, "trick_call", MODELS, count)
            bench.report(f"export as {name}", count / seconds, "matches/s", at_least=target)

        async def peaks(name):
            after = MODELS + EXPORTED
            return [(await export(system, name, "deberc", after, n))[1] for n in (FEW, MANY)]

        # Nothing here is timed, so it may as well share the machine.
        names = ("records", "parquet")
        *found, _ = await asyncio.gather(*map(peaks, names), fill_archive(system))
        for name, (few, many) in zip(names, found, strict=True):
            bench.report(f"peak memory, {FEW:,} matches as {name}", few, "MB")
            bench.report(f"peak memory, {MANY:,} matches as {name}", many, "MB")
            bench.report("  difference", abs(many / few - 1) * 100, "%", under=20)

        await history(bench, system)


async def disk_and_rebuild(bench, system):
    rules = Rules(Game.TRICK_CALL)
    await append_to_log(
        system, [past_match(rules, number=n % DIFFERENT_MATCHES) for n in range(LOGGED)]
    )
    seconds = await milliseconds(rebuild(system)) / 1000
    bench.report("rebuild", LOGGED / seconds, "matches/s")
    # The follower may have stored some of them first, which the rebuild then replaced.
    await system.sql("replay", "VACUUM FULL matches, histories")
    sizes = []
    for service, tables in (
        ("table", ["matches", "entries"]),
        ("replay", ["matches", "histories"]),
    ):
        query = "SELECT sum(pg_total_relation_size(name)) FROM unnest($1::text[]) AS name"
        sizes.append(int((await system.sql(service, query, tables))[0][0]) / LOGGED)
        bench.report(f"disk for a match in {service}, with indexes", sizes[-1], "bytes")
    bench.report("disk for a match in all", sum(sizes), "bytes", under=10_000)


async def rebuild(system):
    admin = ReplayAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
    return await admin.Rebuild(RebuildRequest(), timeout=None)


async def add_copies_to_export(system):
    short = Rules(Game.DEBERC, seats=2, target=0)
    entries = [past_match(short, number=n) for n in range(DIFFERENT_MATCHES)]
    ids = await append_to_log(system, entries)
    await reader(system).GetMatch(pb.GetMatchRequest(match_id=ids[-1]))
    await system.sql("replay", COPY, MODELS + 1, MODELS + EXPORTED, 0)
    await system.sql("replay", COPY, MODELS + EXPORTED + 1, MODELS + EXPORTED + MANY, LOGGED)
    await system.sql("replay", "UPDATE feed_positions SET sequence = $1 WHERE name = 'log'", STORED)


async def fill_archive(system):
    await system.sql("replay", COPY, MODELS + EXPORTED + MANY + 1, STORED, LOGGED)
    await system.sql(
        "replay",
        """INSERT INTO histories
           SELECT ended_ms, sequence, unnest(players) AS player, mode, game FROM matches
           WHERE sequence > $1 ORDER BY player, mode, game, ended_ms""",
        MODELS,
    )
    await system.sql("replay", "VACUUM ANALYZE matches, histories")


def reader(system):
    return ReplayServiceStub(system.connect(system.token(Role.ANALYST)).channel)


async def export(system, name, game, after, count):
    """The seconds and peak megabytes of one command, exporting so many copies after a number."""
    out = system.folder / f"{game}-{count}.{name}"
    since, until = (timestamp(NEW_YEAR_MS + after + n).ToJsonString() for n in (1, count + 1))
    words = ["--format", name, "--out", out, "--game", game, "--since", since, "--until", until]
    command = [sys.executable, "-m", "trickhall", "replay", "export", *words]
    began, peak = time.perf_counter(), 0
    with subprocess.Popen(command, env=system.environment(), stderr=subprocess.PIPE) as process:
        # What `wait4` reports would include this process's own size at the fork.
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2]
            peak = int(status.split()[0]) if status else peak
            await asyncio.sleep(0.02)
        said = os.fsdecode(process.stderr.read())
    assert f"Wrote {count:,} matches" in said, said
    return time.perf_counter() - began, peak / 1000


async def history(bench, system):
    replay, chance, first_pages, later_pages = reader(system), random.Random(0), [], []
    for _ in range(500):
        player = UUID(hashlib.md5(str(chance.randrange(PLAYERS)).encode()).hexdigest())
        request = pb.ListMatchesRequest(filter=pb.MatchFilter(player_id=str(player)))
        for times in (first_pages, later_pages):
            began = time.perf_counter()
            page = await replay.ListMatches(request)
            times.append((time.perf_counter() - began) * 1000)
            assert len(page.matches) == 20
            request.page_token = page.next_page_token
    p99 = percentile(first_pages + later_pages, 0.99)
    bench.report(f"history page at p99, {STORED:,} matches stored", p99, "ms", under=20)
    searches = [await milliseconds(replay.ListMatches(pb.ListMatchesRequest())) for _ in range(200)]
    bench.report("search of all matches at p99", percentile(searches, 0.99), "ms")
    trick_call = pb.ListMatchesRequest(
        filter=pb.MatchFilter(game="GAME_TRICK_CALL", until=timestamp(NEW_YEAR_MS + 1))
    )
    ids = [match.summary.setup.match_id for match in (await replay.ListMatches(trick_call)).matches]
    replays = [await milliseconds(replay.GetReplay(pb.GetReplayRequest(match_id=i))) for i in ids]
    bench.report("a whole match for the replay viewer, median", percentile(replays, 0.5), "ms")
