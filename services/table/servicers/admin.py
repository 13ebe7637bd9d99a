"""`TableAdminService`: an operator's view of the replicas and their matches."""

import asyncio
from collections.abc import Callable
from functools import partial
from uuid import UUID

from google.protobuf.timestamp_pb2 import Timestamp

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.game.v1.match_pb2 import VoidReason
from trickhall.api.table.v1 import admin_pb2 as pb
from trickhall.api.table.v1.relay_pb2 import PURPOSE_ABORT, Attach
from trickhall.api.table.v1.view_pb2 import Deal
from trickhall.matches.views import update_for
from trickhall.runtime.bus import Bus
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import MODERATORS, Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import Refusal, bad_request

from .. import refusals
from ..cluster.owner import shard_of
from ..cluster.replica import Replica
from ..log.reading import read_history
from ..log.store import Store
from .session import Session
from .table import TableServicer

PAGE = 500
MOST_VOIDED = 1000
FIRST_ID = UUID(int=0)

operators = rpc(Role.OPERATOR)
moderators = rpc(*MODERATORS)


class AdminServicer:
    def __init__(
        self,
        replica: Replica,
        store: Store,
        bus: Bus,
        players: TableServicer,
        on_entry: Callable[[], None],
    ) -> None:
        self._replica = replica
        self._store = store
        self._bus = bus
        self._players = players
        self._on_entry = on_entry

    @moderators
    async def get_status(self, request: pb.GetStatusRequest, _: Call) -> pb.GetStatusResponse:
        epoch, sequence = await self._store.head()
        replica = self._replica
        leases, shards = replica.ownership
        return pb.GetStatusResponse(
            replicas=[
                pb.ReplicaStatus(name=name, shards=shards.count(held), leaving=not wants_shards)
                for held, name, wants_shards in sorted(leases.values())
            ],
            unowned_shards=shards.count(None),
            log_epoch=epoch,
            log_sequence=sequence,
            answering=pb.ReplicaLoad(
                name=replica.name,
                matches=len(replica.owner.matches),
                streams=len(self._players.streams),
                relayed_links=replica.relay.open_links,
                tasks=len(asyncio.all_tasks()),
                subscriptions=self._bus.subscriptions,
                lag_ms=max(0, round(replica.lag * 1000)),
            ),
        )

    @moderators
    async def list_open_matches(
        self, request: pb.ListOpenMatchesRequest, _: Call
    ) -> pb.ListOpenMatchesResponse:
        after = parse_id(request.after_match_id or str(FIRST_ID), "after_match_id")
        response = pb.ListOpenMatchesResponse()
        for _id, *bodies in await self._store.open_matches(after, PAGE):
            first, latest = map(stored.Commit.FromString, bodies)
            response.matches.add(
                setup=first.events[0].match_opened.setup,
                version=latest.version,
                started_at=first.at,
                changed_at=latest.at,
            )
        return response

    @moderators
    async def inspect_match(
        self, request: pb.InspectMatchRequest, _: Call
    ) -> pb.InspectMatchResponse:
        match_id = parse_id(request.match_id, "match_id")
        state = read_history(match_id, await self._store.load(match_id)).state
        owner = None if state.ending else self._replica.ownership.replica_of(shard_of(match_id))
        view = update_for(None, state, seat=None).view
        if (seal := state.opened.setup.contest.seal) and not await self._store.open_seals([seal]):
            deal = Deal(number=view.deal.number, dealer=view.deal.dealer, phase=view.deal.phase)
            view.deal.CopyFrom(deal)
            for part in ("trick", "taken", "sheet"):
                view.ClearField(part)
        return pb.InspectMatchResponse(version=state.version, view=view, owner=owner or "")

    @operators
    async def abort_match(self, request: pb.AbortMatchRequest, _: Call) -> pb.AbortMatchResponse:
        await self._abort(parse_id(request.match_id, "match_id"))
        return pb.AbortMatchResponse()

    @operators
    async def void_match(self, request: pb.VoidMatchRequest, _: Call) -> pb.VoidMatchResponse:
        await self._void({parse_id(request.match_id, "match_id")}, request.reason)
        return pb.VoidMatchResponse(log_sequence=(await self._store.head())[1])

    @rpc(Role.OPERATOR, Role.LOBBY)
    async def void_matches(self, request: pb.VoidMatchesRequest, _: Call) -> pb.VoidMatchesResponse:
        if len(request.match_ids) > MOST_VOIDED:
            raise bad_request(f"match_ids must list at most {MOST_VOIDED:,} matches")
        match_ids = {parse_id(match_id, "match_ids") for match_id in request.match_ids}
        if request.undo:
            voided = await self._log_voids(match_ids, request.reason, undone=True)
        else:
            voided = await self._void(match_ids, request.reason)
        return pb.VoidMatchesResponse(voided=voided, log_sequence=(await self._store.head())[1])

    @operators
    async def begin_epoch(self, request: pb.BeginEpochRequest, _: Call) -> pb.BeginEpochResponse:
        aborted, after = 0, FIRST_ID
        while page := await self._store.open_matches(after, limit=32):
            after = page[-1][0]
            aborted += sum(await asyncio.gather(*(self._abort_if_readable(m[0]) for m in page)))
        await self._store.begin_epoch()
        epoch, _sequence = await self._store.head()
        return pb.BeginEpochResponse(log_epoch=epoch, aborted_matches=aborted)

    async def _void(self, match_ids: set[UUID], reason: VoidReason.ValueType) -> int:
        ended = await self._store.ended_among(match_ids)
        if len(ended) < len(match_ids):
            raise refusals.match_not_found()
        if not all(ended.values()):
            raise refusals.match_in_progress()
        return await self._log_voids(match_ids, reason, undone=False)

    async def _log_voids(
        self, match_ids: set[UUID], reason: VoidReason.ValueType, *, undone: bool
    ) -> int:
        now = Timestamp()
        now.GetCurrentTime()
        entry = partial(stored.MatchVoided, at=now, reason=reason, undone=undone)
        entries = {each: stored.LogEntry(voided=entry(match_id=str(each))) for each in match_ids}
        voided = await self._store.void(entries, undo=undone)
        self._on_entry()
        return voided

    async def _abort(self, match_id: UUID) -> None:
        attach = Attach(match_id=str(match_id), purpose=PURPOSE_ABORT)
        await Session(self._replica, attach).outcome()

    async def _abort_if_readable(self, match_id: UUID) -> bool:
        try:
            await self._abort(match_id)
        except Refusal as refusal:
            if refusal.reason != "MATCH_QUARANTINED":
                raise
            return False
        return True
