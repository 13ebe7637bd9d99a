"""Starts a service's projection of one of the feeds."""

from trickhall.api.events.v1.events_pb2 import LogBatch
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountBatch
from trickhall.api.table.v1.internal_pb2 import ReadLogRequest
from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceStub

from .database import Pool
from .feeds import ACCOUNTS_FEED, LOG_FEED, B, Feed, accounts_reader
from .host import Host
from .projector import Projection, Projector
from .tokens import Role


async def follow_matches(
    host: Host,
    role: Role,
    feed: Feed[LogBatch],
    projection: Projection,
    pool: Pool,
    position_name: str | None = None,
) -> Projector[LogBatch]:
    """`feed` is `LOG_FEED` or `RESULTS_FEED`, and the projection gets `LogEntry` messages."""
    table = TableInternalServiceStub(host.connect("table", role))

    async def read(after: int) -> LogBatch:
        request = ReadLogRequest(after_sequence=after, with_commits=feed is LOG_FEED)
        return (await table.ReadLog(request)).batch

    return _run(
        host, Projector(role, feed, read, projection, pool, await host.feed_bus(), position_name)
    )


async def follow_accounts(
    host: Host, role: Role, projection: Projection, pool: Pool
) -> Projector[AccountBatch]:
    """The projection gets `AccountEntry` messages."""
    read = accounts_reader(host.connect("lobby", role))
    return _run(host, Projector(role, ACCOUNTS_FEED, read, projection, pool, await host.feed_bus()))


def _run(host: Host, projector: Projector[B]) -> Projector[B]:
    host.projectors.append(projector)
    host.spawn(projector.run)
    return projector
