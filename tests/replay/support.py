from contextlib import contextmanager

import pytest

from harness.past_matches import append_to_log
from trickhall.api.replay.v1 import replay_pb2 as pb
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal

SHORT = Rules(Game.DEBERC, seats=2, target=0)


def replay_as(system, role=Role.ANALYST, subject=None):
    token = system.token(role, subject) if role else None
    return ReplayServiceStub(system.connect(token).channel)


async def archived(system, entries):
    ids = await append_to_log(system, entries)
    await replay_as(system).GetMatch(pb.GetMatchRequest(match_id=ids[-1]))
    return ids


async def listed(replay, **wanted):
    request = pb.ListMatchesRequest(filter=pb.MatchFilter(**wanted), page_size=200)
    return ids_of((await replay.ListMatches(request)).matches)


async def exported(replay, cursor="", **wanted):
    request = pb.ExportMatchesRequest(filter=pb.MatchFilter(**wanted), cursor=cursor)
    return [match async for batch in replay.ExportMatches(request) for match in batch.matches]


def ids_of(matches):
    return [match.summary.setup.match_id for match in matches]


@contextmanager
def refused(reason):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.reason == reason
