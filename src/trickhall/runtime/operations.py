"""`OperationsAdminService`: any service's state and audit trail."""

from collections.abc import Mapping, Sequence
from typing import Any

from grpc import StatusCode

from trickhall.api.operations.v1 import admin_pb2 as pb
from trickhall.wire.refusal import Refusal

from .audit import read_trail
from .database import Pool
from .health import Health
from .projector import Projector
from .restoring import Doors, reopen
from .rpc import Call, rpc
from .tokens import MODERATORS, Role


class OperationsServicer:
    def __init__(
        self,
        databases: Mapping[str, Pool],
        projectors: Sequence[Projector[Any]],
        health: Health,
        doors: Doors,
    ) -> None:
        self._databases = databases
        self._projectors = projectors
        self._health = health
        self._doors = doors

    def database_of(self, service: str) -> Pool:
        if service not in self._databases:
            message = f"this address is not that of {service!r}"
            raise Refusal(StatusCode.NOT_FOUND, "SERVICE_NOT_HERE", message)
        return self._databases[service]

    @rpc(*MODERATORS)
    async def get_status(self, request: pb.GetStatusRequest, _: Call) -> pb.GetStatusResponse:
        feeds = [
            pb.FeedStatus(name=p.feed.name, sequence=await p.position(), lag_seconds=p.lag())
            for p in self._projectors
            if p.service == request.service
        ]
        return pb.GetStatusResponse(
            missing=self._health.missing, feeds=feeds, restoring=self._doors.closed
        )

    @rpc(Role.OPERATOR)
    async def list_audit(self, request: pb.ListAuditRequest, _: Call) -> pb.ListAuditResponse:
        pool = self.database_of(request.service)
        records = await read_trail(pool, request.before_number, with_reads=request.with_reads)
        return pb.ListAuditResponse(records=records)

    @rpc(Role.OPERATOR)
    async def reopen(self, request: pb.ReopenRequest, _: Call) -> pb.ReopenResponse:
        await reopen(self.database_of(request.service))
        return pb.ReopenResponse()
