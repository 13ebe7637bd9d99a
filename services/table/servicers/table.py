"""`TableService`: thin faces on one kind of session."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from math import ceil

from trickhall.api.table.v1 import relay_pb2 as relay
from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.runtime.rpc import Call, ReadRequest, first_request, parse_request, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import parse_id
from trickhall.wire.refusal import Refusal, bad_request, try_again
from trickhall.wire.tracing import current_traceparent

from .. import refusals
from ..cluster.replica import Replica
from .session import Session

SENDING_AWAY_STEP, SENDING_AWAY_SECONDS = 0.015, 5.0

players = rpc(Role.PLAYER, Role.SEAT)


class TableServicer:
    def __init__(self, replica: Replica) -> None:
        self._replica = replica
        self.streams: set[Session] = set()

    @players
    async def play(self, read: ReadRequest, call: Call) -> None:
        join = await _first_join(read)
        session = self._session(call, join.match_id, relay.PURPOSE_PLAY, join.after_version)
        with self._listed(session):
            reader = asyncio.create_task(call.exchange.listen(partial(_take_command, session)))
            try:
                await _run(session, call)
            finally:
                reader.cancel()

    @players
    async def watch(self, request: pb.WatchRequest, call: Call) -> None:
        session = self._session(call, request.match_id, relay.PURPOSE_WATCH, request.after_version)
        with self._listed(session):
            # With no commands, each `PlayResponse` is a `WatchResponse` too.
            await _run(session, call)

    @players
    async def act(self, request: pb.ActRequest, call: Call) -> pb.ActResponse:
        session = self._session(call, request.match_id, relay.PURPOSE_ACT)
        if traceparent := current_traceparent():
            request.command.traceparent = traceparent
        session.command(request.command)
        answer = pb.PlayResponse.FromString((await session.outcome())[0])
        if answer.HasField("refusal"):
            raise Refusal.from_message(answer.refusal)
        return pb.ActResponse(confirmation=answer.confirmation)

    @players
    async def get_view(self, request: pb.GetViewRequest, call: Call) -> pb.GetViewResponse:
        session = self._session(call, request.match_id, relay.PURPOSE_LOOK)
        return pb.GetViewResponse(update=await session.snapshot())

    @players
    async def leave(self, request: pb.LeaveRequest, call: Call) -> pb.LeaveResponse:
        await self._session(call, request.match_id, relay.PURPOSE_LEAVE).outcome()
        return pb.LeaveResponse()

    @players
    async def reclaim(self, request: pb.ReclaimRequest, call: Call) -> pb.ReclaimResponse:
        await self._session(call, request.match_id, relay.PURPOSE_RECLAIM).outcome()
        return pb.ReclaimResponse()

    async def send_streams_away(self) -> None:
        """Ends them a few at a time, so that they do not all reconnect at once."""
        if self._replica.owner.shard_count:
            return  # No other replica has taken the matches.
        sessions = list(self.streams)
        at_once = ceil(len(sessions) * SENDING_AWAY_STEP / SENDING_AWAY_SECONDS)
        for number, session in enumerate(sessions):
            if number % at_once == 0:
                await asyncio.sleep(SENDING_AWAY_STEP)
            session.end(try_again("this replica is stopping"))

    def _session(
        self, call: Call, match: str, purpose: relay.Purpose.ValueType, after_version: int = 0
    ) -> Session:
        assert call.caller is not None
        match_id = parse_id(match, "match_id")
        if call.caller.role is Role.SEAT and call.caller.match_id != match_id:
            raise refusals.not_seated()
        attach = relay.Attach(
            match_id=str(match_id),
            player_id=call.caller.subject,
            purpose=purpose,
            after_version=after_version,
        )
        return Session(self._replica, attach)

    @contextmanager
    def _listed(self, session: Session) -> Iterator[None]:
        self.streams.add(session)
        try:
            yield
        finally:
            self.streams.remove(session)


def _run(session: Session, call: Call) -> asyncio.Task[None]:
    """In a task of its own, so that a message does not wake every coroutine around the call."""
    return asyncio.create_task(session.run(call.exchange.write, call.exchange.write_at_once))


async def _first_join(read: ReadRequest) -> pb.Join:
    request = parse_request(pb.PlayRequest, await first_request(read))
    if not request.HasField("join"):
        raise bad_request("a stream must begin with `join`")
    return request.join


def _take_command(session: Session, data: bytes) -> None:
    command_id = ""
    try:
        request = parse_request(pb.PlayRequest, data)
        if not request.HasField("command"):
            raise bad_request("after `join`, each request must hold a command")
        command_id = request.command.id
        session.command(request.command)
    except Refusal as refusal:
        session.refuse(refusal, command_id)
