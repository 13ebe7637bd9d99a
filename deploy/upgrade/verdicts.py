"""What must hold of the log and its projections once everyone has gone home."""

from itertools import pairwise

from chaos.checker import contents, wait_for_projections
from harness.tables import read_log
from trickhall.api.game.v1.match_pb2 import (
    ACTOR_PERSON,
    ACTOR_TIMEOUT,
    ENDING_FINISHED,
    MODE_MATCHMADE,
)
from trickhall.api.ranking.v1 import admin_pb2 as ranking_admin
from trickhall.api.ranking.v1.admin_pb2_grpc import RankingAdminServiceStub
from trickhall.api.replay.v1 import admin_pb2 as replay_admin
from trickhall.api.replay.v1.admin_pb2_grpc import ReplayAdminServiceStub
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.runtime.tokens import Role
from trickhall.services.replay.formats.records import record_for
from trickhall.services.replay.formats.transcript import transcript_of
from trickhall.services.replay.verification import first_difference


async def check_matches(system, told):
    """Each is in the archive, right by the rules and its seed, and as its players were told."""
    replay = ReplayServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
    entries = await read_log(system)
    assert [entry.sequence for entry in entries] == list(range(1, len(entries) + 1))
    logged = {entry.ended.setup.match_id: entry for entry in entries}
    assert not told["confirmed"].keys() - logged.keys()
    for match_id, entry in logged.items():
        match = (await replay.GetMatch(GetMatchRequest(match_id=match_id, with_log=True))).match
        assert _play_in(match.log) == _play_in(entry.log), match_id
        assert first_difference(record_for(match), match.log) is None, match_id
        if entry.ended.ending == ENDING_FINISHED and match_id in told["results"]:
            assert list(match.totals) == told["results"][match_id]
        moves = [move for deal in transcript_of(entry.log).deals for move in deal.moves]
        by_people = [[c.version, m.seat, m.text] for m, c, _ in moves if c.actor == ACTOR_PERSON]
        assert not [move for move in told["confirmed"].get(match_id, []) if move not in by_people]
        # A seven's window ends by its clock; no turn may.
        assert not [m for m, c, _ in moves if c.actor == ACTOR_TIMEOUT and m.text != "swap"]
    return len(logged)


async def longest_pause(system):
    """The seconds for which a rated match stood still, and what came before and after."""
    rated = [e.log.commits for e in await read_log(system) if e.ended.setup.mode == MODE_MATCHMADE]
    return max(
        (
            (after.at.ToMilliseconds() - before.at.ToMilliseconds()) / 1000,
            before.events[-1].WhichOneof("kind"),
            after.events[0].WhichOneof("kind"),
        )
        for commits in rated
        for before, after in pairwise(commits)
    )


async def check_rebuilds(system):
    operator = system.connect(system.token(Role.OPERATOR)).channel
    await wait_for_projections(system)
    for service, rebuild, request in [
        ("ranking", RankingAdminServiceStub(operator).Rebuild, ranking_admin.RebuildRequest()),
        ("replay", ReplayAdminServiceStub(operator).Rebuild, replay_admin.RebuildRequest()),
    ]:
        before = await contents(system, service)
        await rebuild(request)
        after = await contents(system, service)
        assert not [table for table in before if before[table] != after[table]], service


def _play_in(log):
    """The archive leaves deleted players out of the opening, and completes an older result."""
    return [event for commit in log.commits for event in commit.events][1:-1]
