"""A large export by each transport, and the command's export as Parquet."""

from statistics import median

from harness.past_matches import append_to_log, past_match
from trickhall.api.replay.v1 import replay_pb2 as pb
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.values import GAMES

from .bench import milliseconds
from .callers import callers_of
from .replay import COPY, DIFFERENT_MATCHES, EXPORTED, MODELS, STORED, export, reader

LONG_MATCHES = 100
RUNS = 5
OVER_HTTP = ("Connect", "gRPC-Web", "Connect, JSON", "/api/")


async def measure(bench):
    async with bench.system() as system:
        await system.start()
        entries = [past_match(Rules(Game.TRICK_CALL), number=n) for n in range(DIFFERENT_MATCHES)]
        entries += [past_match(Rules(Game.DEBERC, 4, 1001), number=n) for n in range(LONG_MATCHES)]
        last = (await append_to_log(system, entries))[-1]
        await reader(system).GetMatch(pb.GetMatchRequest(match_id=last))

        request = pb.ExportMatchesRequest(filter=pb.MatchFilter(game=GAMES[Game.DEBERC]))
        async with callers_of(system, OVER_HTTP) as callers:

            async def time_of(name):
                calls = (callers[name](request, system.token(Role.ANALYST)) for _ in range(RUNS))
                taken = median([await milliseconds(call) for call in calls])
                bench.report(f"{LONG_MATCHES} matches of Deberc to 1001 by {name}", taken, "ms")
                return taken

            by_grpc = await time_of("gRPC")
            for name in OVER_HTTP:
                bench.report("  ratio to gRPC", await time_of(name) / by_grpc, "times", under=1.5)

        await system.sql("replay", COPY, MODELS + 1, MODELS + EXPORTED, 0)
        await system.sql(
            "replay", "UPDATE feed_positions SET sequence = $1 WHERE name = 'log'", STORED
        )
        seconds, _ = await export(system, "parquet", "trick_call", MODELS, EXPORTED)
        bench.report("export as Parquet", EXPORTED / seconds, "matches/s", at_least=1000)
