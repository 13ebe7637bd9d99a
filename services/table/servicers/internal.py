"""`TableInternalService`: what table does for the other services."""

import secrets
import time
from datetime import timedelta
from uuid import UUID

from trickhall.api.game.v1.match_pb2 import MatchSetup
from trickhall.api.table.v1 import internal_pb2 as pb
from trickhall.api.table.v1 import relay_pb2 as relay
from trickhall.matches.results import is_contested, make_official
from trickhall.matches.state import first_state
from trickhall.rules import DealtCards, Move
from trickhall.rules.shuffle import SEED_BYTES, Shuffle, digest_of
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.events import encode_commit
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import bad_request, role_not_allowed
from trickhall.wire.sealing import match_sealed
from trickhall.wire.setup import (
    checked_rules,
    checked_seal,
    checked_setup,
    checked_shuffles,
    checked_staged_deals,
    has_clock,
)
from trickhall.wire.values import decode_move

from .. import refusals
from ..cluster.replica import Replica
from ..log.reading import read_history
from ..log.store import MAX_ENTRIES, Store
from ..match.opening import first_commits, moves_before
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
        if request.HasField("repeat"):
            staged, shuffles, moves = await self._repeat(setup, request.repeat)
        else:
            staged = checked_staged_deals(setup, request.staged_deals)
            shuffles = checked_shuffles(setup, request.shuffles)
            moves = list(map(decode_move, request.staged_moves))
        setup.staged_deals = len(staged)
        if is_contested(setup):
            setup.away_grace.FromTimedelta(self._away_grace)
        match_id = UUID(setup.match_id)
        if self._replica.is_full() and not await self._store.exists(match_id):
            raise refusals.table_full()

        seed = digest_of(setup.match_id, shuffles) if shuffles else secrets.token_bytes(SEED_BYTES)
        commits = first_commits(setup, seed, staged, moves, time.time_ns() // 1_000_000, shuffles)
        bodies = [encode_commit(commit).SerializeToString() for commit in commits]
        if setup.contest.seal:
            await self._store.make_seal(setup.contest.seal)
        await self._store.start(match_id, bodies, has_clock=has_clock(setup))
        wake = relay.Attach(match_id=setup.match_id, purpose=relay.PURPOSE_WAKE)
        await Session(self._replica, wake).outcome()
        return pb.StartMatchResponse()

    @rpc(Role.LOBBY, Role.OPERATOR)
    async def stop_match(self, request: pb.StopMatchRequest, _: Call) -> pb.StopMatchResponse:
        attach = relay.Attach(
            match_id=str(parse_id(request.match_id, "match_id")),
            purpose=relay.PURPOSE_CANCEL if request.cancelled else relay.PURPOSE_CALL_TIME,
        )
        await Session(self._replica, attach).outcome()
        return pb.StopMatchResponse()

    @rpc(Role.LOBBY, Role.OPERATOR)
    async def get_summary(self, request: pb.GetSummaryRequest, _: Call) -> pb.GetSummaryResponse:
        match_id = parse_id(request.match_id, "match_id")
        if (summary := await self._store.summary(match_id)) is None:
            exists = await self._store.exists(match_id)
            raise refusals.match_in_progress() if exists else refusals.match_not_found()
        make_official(summary)
        return pb.GetSummaryResponse(summary=summary, sealed=await self._is_sealed(summary.setup))

    @rpc(Role.LOBBY, Role.OPERATOR)
    async def open_seal(self, request: pb.OpenSealRequest, _: Call) -> pb.OpenSealResponse:
        await self._store.make_seal(checked_seal(request.seal), is_open=True)
        return pb.OpenSealResponse()

    @rpc(Role.REPLAY)
    async def get_seal_keys(
        self, request: pb.GetSealKeysRequest, _: Call
    ) -> pb.GetSealKeysResponse:
        keys = await self._store.open_seals(list(map(checked_seal, request.seals)))
        return pb.GetSealKeysResponse(keys=[pb.SealKey(seal=s, key=k) for s, k in keys.items()])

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

    async def _repeat(
        self, setup: MatchSetup, repeat: pb.Repeat
    ) -> tuple[tuple[DealtCards, ...], tuple[Shuffle, ...], list[Move]]:
        """The earlier match's cards and moves. It also gives the setup that match's dealer."""
        match_id = parse_id(repeat.match_id, "repeat.match_id")
        history = read_history(match_id, await self._store.load(match_id))
        opened = history.state.opened
        if not history.state.ending:
            raise refusals.match_in_progress()
        if await self._is_sealed(opened.setup):
            raise match_sealed()
        if not setup.HasField("contest") or setup.rules != checked_rules(opened.setup.rules):
            raise bad_request("repeat needs a contest, and the rules of the match that it names")
        setup.first_dealer = first_state(opened).next_dealer
        moves = moves_before(history.states_from(1), repeat.deal, repeat.move)
        return opened.staged_deals, opened.shuffles or (Shuffle(opened.seed),), moves

    async def _is_sealed(self, setup: MatchSetup) -> bool:
        seal = setup.contest.seal
        return bool(seal) and not await self._store.open_seals([seal])
