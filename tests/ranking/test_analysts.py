"""The example that works out every rating from an export, against the server's lists."""

import csv
import random
import subprocess
import sys

from harness.commands import command_here
from harness.past_matches import append_to_log
from harness.results import random_log
from harness.system import ROOT, eventually
from tests.ranking.support import Ranking, new_players, with_moves
from trickhall.api.replay.v1.admin_pb2 import GetStatusRequest
from trickhall.api.replay.v1.admin_pb2_grpc import ReplayAdminServiceStub
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.client import Client
from trickhall.runtime.tokens import Role

LADDERS = [("trick_call", 2), ("trick_call", 4), ("deberc", 3), ("deberc", 4)]


async def test_the_example_agrees_with_the_lists_to_the_point(own_system, tmp_path):
    server, chance = await own_system.start("lobby", "table", "ranking", "replay"), random.Random(5)
    ranking, leaver = Ranking(own_system), Client(server.address)
    async with leaver:
        await leaver.sign_in_as_guest()
        players = [leaver.player_id, *new_players(8)]
        log = random_log(chance, players, 400)
        for entry in log[::9]:
            if (
                entry.ended.places
                and not entry.ended.absent_seats
                and entry.ended.setup.rules.game == 1
            ):
                entry.ended.places[:2] = [1, 1]
        ids = await append_to_log(own_system, [with_moves(entry) for entry in log])
        await leaver.delete_account()
    gone = players[0]
    for words in (
        ["--player", players[1], "--with", players[2], "--until", "2030-03-30"],
        ["--player", gone, "--until", "2030-03-27"],
    ):
        voided = await command_here(own_system, "admin", "void", *words)
        assert voided.stdout.endswith("Ratings now leave them out.\n"), voided.stderr

    operator = own_system.connect(own_system.token(Role.OPERATOR)).channel
    replay, archive = ReplayServiceStub(operator), ReplayAdminServiceStub(operator)
    ((head,),) = await own_system.sql("table", "SELECT sequence FROM log_head")

    async def settled():
        # An export waits only a moment for the archive, which has hundreds of matches to take in.
        if (await archive.GetStatus(GetStatusRequest())).log_sequence < head:
            return False
        last = next(entry for entry in log[::-1] if gone in str(entry))
        match = await replay.GetMatch(GetMatchRequest(match_id=last.ended.setup.match_id))
        listed = await ranking.listed()
        return gone not in str(match) and gone not in listed

    await eventually(settled)
    exported = await command_here(
        own_system,
        *("replay", "export", "--format", "parquet", "--out", tmp_path / "all"),
        token=own_system.token(Role.ANALYST),
    )
    assert f"Wrote {len(ids)} matches" in exported.stderr
    example = [sys.executable, ROOT / "examples/compute_ratings.py", tmp_path / "all"]
    printed = subprocess.run(example, check=True, capture_output=True, text=True).stdout

    rows = list(csv.reader(printed.splitlines()))[1:]
    computed = {(game, int(seats), who): int(rating) for game, seats, who, rating in rows}
    listed = {}
    for game, seats in LADDERS:
        page = await ranking.page(ladder={"game": f"GAME_{game.upper()}", "seats": seats})
        listed |= {(game, seats, entry.player_id): entry.rating for entry in page.entries}
    assert len(listed) == 8 * len(LADDERS) == len(computed) - len(LADDERS)
    assert {key: computed[key] for key in listed} == listed
