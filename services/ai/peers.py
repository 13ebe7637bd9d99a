"""Reads matches from table and replay as the caller, through their public APIs."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import cast

import grpc

from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest, Match
from trickhall.api.replay.v1.replay_pb2_grpc import ReplayServiceStub
from trickhall.api.table.v1.table_pb2 import WatchRequest, WatchResponse
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.api.table.v1.view_pb2 import View
from trickhall.client.connection import Connection, FixedToken
from trickhall.runtime.host import Host
from trickhall.runtime.rpc import Call
from trickhall.wire.refusal import Refusal, try_again

ANSWER_SECONDS = 10.0


class Peers:
    def __init__(self, host: Host) -> None:
        self._connections: dict[str, Connection] = {}
        for service in ("table", "replay"):
            # Bots play without either, so a missing address only refuses the calls that need it.
            if address := host.address_of(service):
                # The caller's own client does the retrying.
                self._connections[service] = Connection(address, patience=0, spread=True)
                host.cleanup.push_async_callback(self._connections[service].close)

    async def view(self, call: Call, match_id: str) -> View:
        watch = TableServiceStub(self._channel("table", call)).Watch
        stream = cast(AsyncGenerator[WatchResponse, None], watch(WatchRequest(match_id=match_id)))
        try:
            async with asyncio.timeout(ANSWER_SECONDS), aclosing(stream):
                async for response in stream:
                    if response.update.snapshot:
                        return response.update.view
        except TimeoutError:
            pass
        except Refusal as refusal:
            if refusal.reason:
                raise
        raise try_again("table is unavailable")

    async def ended_match(self, call: Call, match_id: str) -> Match:
        replay = ReplayServiceStub(self._channel("replay", call))
        request = GetMatchRequest(match_id=match_id, with_log=True)
        try:
            return (await replay.GetMatch(request, timeout=ANSWER_SECONDS)).match
        except Refusal as refusal:
            raise refusal if refusal.reason else try_again("replay is unavailable") from None

    def _channel(self, service: str, call: Call) -> grpc.aio.Channel:
        if service not in self._connections:
            problem = f"ai was started without TRICKHALL_{service.upper()}_ADDRESS"
            raise try_again(problem)
        token = str(call.metadata["authorization"]).split()[-1]
        return self._connections[service].channel_as(FixedToken(token))
