"""Starts a service's projection of one of the feeds."""

from trickhall.api.events.v1.events_pb2 import LogBatch
from trickhall.api.lobby.v1.accounts_feed_pb2 import AccountBatch

from .database import Pool
from .feeds import ACCOUNTS_FEED, LOG_FEED, B, Feed, accounts_reader, results_reader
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
    read = results_reader(host.connect("table", role), with_commits=feed is LOG_FEED)
    return _run(
        host, Projector(role, feed, read, projection, pool, await host.feed_bus(), position_name)
    )


async def follow_accounts(
    host: Host, role: Role, projection: Projection, pool: Pool, position_name: str | None = None
) -> Projector[AccountBatch]:
    """The projection gets `AccountEntry` messages."""
    read = accounts_reader(host.connect("lobby", role))
    bus = await host.feed_bus()
    return _run(host, Projector(role, ACCOUNTS_FEED, read, projection, pool, bus, position_name))


def _run(host: Host, projector: Projector[B]) -> Projector[B]:
    host.projectors.append(projector)
    host.spawn(projector.run)
    return projector
