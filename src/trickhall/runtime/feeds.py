"""Gapless sequences that one service writes and others project.

The writer's database is the truth, and JetStream is the quick way to hear of it. A reader that
finds a gap, or hears nothing, asks the writer, so losing all of NATS loses nothing.
"""

from collections.abc import Awaitable, Callable, MutableSequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self, TypeAlias, TypeVar

import grpc

from trickhall.api.events.v1.events_pb2 import LogBatch
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountBatch, ReadAccountsRequest
from trickhall.api.lobby.v1.accounts_feed_pb2_grpc import AccountsFeedInternalServiceStub
from trickhall.api.table.v1.internal_pb2 import ReadLogRequest
from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceStub

NEXT_EPOCH = "greatest(epoch + 1, extract(epoch FROM now())::bigint - 1700000000)"
"""SQL for a feed's epoch after a restore. The time tells two restores of one backup apart."""


class Batch(Protocol):
    """A protobuf message of consecutive entries, each with a `sequence` counted from 1."""

    @property
    def epoch(self) -> int: ...
    @property
    def entries(self) -> MutableSequence[Any]: ...
    def SerializeToString(self) -> bytes: ...  # noqa: N802
    @classmethod
    def FromString(cls, s: bytes) -> Self: ...  # noqa: N802


B = TypeVar("B", bound=Batch)

ReadAfter: TypeAlias = Callable[[int], Awaitable[B]]
"""Reads the entries after a sequence number from the writer's database."""


@dataclass(frozen=True)
class Feed(Generic[B]):
    """Each feed has a JetStream stream of its own, so that it can be granted on its own."""

    name: str
    batch_type: type[B]

    @property
    def subject(self) -> str:
        return f"trickhall.feed.{self.name}"

    @property
    def stream(self) -> str:
        return f"TRICKHALL_{self.name.upper()}"


LOG_FEED = Feed("log", LogBatch)
"""Ended matches with all their commits."""

RESULTS_FEED = Feed("results", LogBatch)
"""The same entries with summaries alone."""

ACCOUNTS_FEED = Feed("accounts", AccountBatch)
"""The lobby's deletions, bans and blocks."""


def accounts_reader(lobby: grpc.aio.Channel) -> ReadAfter[AccountBatch]:
    stub = AccountsFeedInternalServiceStub(lobby)

    async def read(after: int) -> AccountBatch:
        return (await stub.ReadAccounts(ReadAccountsRequest(after_sequence=after))).batch

    return read


def results_reader(table: grpc.aio.Channel, *, with_commits: bool = False) -> ReadAfter[LogBatch]:
    stub = TableInternalServiceStub(table)

    async def read(after: int) -> LogBatch:
        request = ReadLogRequest(after_sequence=after, with_commits=with_commits)
        return (await stub.ReadLog(request)).batch

    return read
