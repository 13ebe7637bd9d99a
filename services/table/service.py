"""Wires table together."""

import time
from functools import partial

from trickhall.api.table.v1 import admin_pb2, internal_pb2, table_pb2
from trickhall.runtime.feeds import LOG_FEED, RESULTS_FEED
from trickhall.runtime.host import Host
from trickhall.runtime.publisher import Publisher
from trickhall.runtime.settings import TrustSettings

from . import measures
from .cluster.replica import Replica
from .log.store import Store
from .log.writer import Writer
from .servicers.admin import AdminServicer
from .servicers.internal import InternalServicer
from .servicers.table import TableServicer
from .settings import TableSettings


async def start(host: Host) -> None:
    settings = TableSettings.load()
    pool = await host.database("table")
    bus, feed_bus = await host.bus(), await host.feed_bus()
    store = Store(pool)
    publishers = [
        Publisher(feed, partial(store.read_log, with_commits=feed is LOG_FEED), pool, feed_bus)
        for feed in (LOG_FEED, RESULTS_FEED)
    ]

    def wake_publishers() -> None:
        for publisher in publishers:
            publisher.wake()

    writer = Writer(pool, wake_publishers)
    replica = Replica(pool, bus, store, writer, settings)
    host.health.require("nats", replica.can_reach_matches)
    measures.LIVE_MATCHES.set_function(lambda: len(replica.owner.matches))
    measures.OWNED_SHARDS.set_function(lambda: replica.owner.shard_count)
    measures.LOOP_LAG.set_function(lambda: max(0, replica.lag))
    host.on_drain(replica.hand_over)
    host.cleanup.push_async_callback(replica.resign)
    for work in (writer.run, *replica.duties):
        host.spawn(work)
    for publisher in publishers:
        host.spawn(publisher.run)
    # Every table has a lobby, so silence from the start is an outage too.
    replica.owner.lobby.answered(time.monotonic())
    host.on_lobby_answer = replica.owner.lobby.answered
    if settings.front_url:
        owner, authority = replica.owner, TrustSettings.load().tls_ca
        host.spawn(partial(owner.door.watch, settings.front_url, authority, owner.restart_clocks))

    players = TableServicer(replica)
    host.on_closing(players.send_streams_away)
    host.add_rpc(table_pb2.DESCRIPTOR.services_by_name["TableService"], players)
    host.add_rpc(
        internal_pb2.DESCRIPTOR.services_by_name["TableInternalService"],
        InternalServicer(replica, store, settings.away_grace),
    )
    host.add_rpc(
        admin_pb2.DESCRIPTOR.services_by_name["TableAdminService"],
        AdminServicer(replica, store, bus, players, wake_publishers),
    )
