"""`TableInternalService`: what table does for the other services."""

import secrets
import time
from datetime import timedelta
from uuid import UUID

from trickhall.api.table.v1 import internal_pb2 as pb
from trickhall.api.table.v1 import relay_pb2 as relay
from trickhall.matches.results import is_contested
from trickhall.rules.shuffle import SEED_BYTES
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.events import encode_commit
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import role_not_allowed
from trickhall.wire.setup import checked_setup, checked_staged_deals
from trickhall.wire.values import decode_move

from .. import refusals
from ..cluster.replica import Replica
from ..log.store import MAX_ENTRIES, Store
from ..match.clock import has_clock
from ..match.opening import first_commits
from ..match.referee import people_in
from .session import Session

FULL_READERS = (Role.RANKING, Role.REPLAY, Role.OPERATOR)

_RELEASES = {
    pb.ReleaseSeatRequest.WHEN_IF_AWAY: relay.PURPOSE_RELEASE_IF_AWAY,
    pb.ReleaseSeatRequest.WHEN_ALWAYS: relay.PURPOSE_RELEASE,
}


class InternalServicer:
    def __init__(self, replica: Replica, store: Store, away_grace: float) -> None:
        self._away_grace = timedelta(seconds=away_grace)
        self._replica = replica
        self._store = store

    @rpc(Role.LOBBY, Role.OPERATOR)
    async def start_match(self, request: pb.StartMatchRequest, _: Call) -> pb.StartMatchResponse:
        if request.HasField("rules"):
            request.setup.rules.CopyFrom(request.rules)
        setup = checked_setup(request.setup)
        staged = checked_staged_deals(setup, request.staged_deals)
        setup.staged_deals = len(staged)
        if is_contested(setup):
            setup.away_grace.FromTimedelta(self._away_grace)
        match_id = UUID(setup.match_id)
        if self._replica.is_full() and not await self._store.exists(match_id):
            raise refusals.table_full()

        moves = list(map(decode_move, request.staged_moves))
        seed, now_ms = secrets.token_bytes(SEED_BYTES), time.time_ns() // 1_000_000
        commits = first_commits(setup, seed, staged, moves, now_ms)
        bodies = [encode_commit(commit).SerializeToString() for commit in commits]
        await self._store.start(match_id, bodies, has_clock=has_clock(setup))
        wake = relay.Attach(match_id=setup.match_id, purpose=relay.PURPOSE_WAKE)
        await Session(self._replica, wake).outcome()
        return pb.StartMatchResponse()

    @rpc(Role.LOBBY, Role.OPERATOR)
    async def release_seat(self, request: pb.ReleaseSeatRequest, _: Call) -> pb.ReleaseSeatResponse:
        attach = relay.Attach(
            match_id=str(parse_id(request.match_id, "match_id")),
            player_id=str(parse_id(request.player_id, "player_id")),
            purpose=_RELEASES.get(request.when, relay.PURPOSE_ASK_AFTER),
        )
        view = (await Session(self._replica, attach).snapshot()).view
        is_gone = people_in(view.table.setup)[attach.player_id] in view.absent.gone_seats
        released = is_gone or view.HasField("result")
        return pb.ReleaseSeatResponse(released=released, setup=view.table.setup)

    @rpc(*FULL_READERS, Role.LOBBY, Role.VOICE)
    async def read_log(self, request: pb.ReadLogRequest, call: Call) -> pb.ReadLogResponse:
        assert call.caller is not None
        if request.with_commits and call.caller.role not in FULL_READERS:
            raise role_not_allowed()
        batch = await self._store.read_log(
            request.after_sequence, request.limit or MAX_ENTRIES, with_commits=request.with_commits
        )
        return pb.ReadLogResponse(batch=batch)
