"""Wires replay together."""

from trickhall.api.replay.v1 import admin_pb2, replay_pb2
from trickhall.api.table.v1.internal_pb2_grpc import TableInternalServiceStub
from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.feeds import LOG_FEED
from trickhall.runtime.following import follow_accounts, follow_matches
from trickhall.runtime.host import Host
from trickhall.runtime.tokens import Role

from .admin import AdminServicer
from .announcing.wiring import start_announcing
from .archive import Archive
from .cheats.wiring import start_looking_for_cheats
from .projections import Deletions, Matches
from .reviews import keep_reviews
from .seals import Seals
from .servicer import ReplayServicer
from .shares import Shares


async def start(host: Host) -> None:
    pool = await host.database("replay")
    archive = Archive(pool)
    table = TableInternalServiceStub(host.connect("table", Role.REPLAY))
    seals = Seals(pool, table)
    accounts = await follow_accounts(host, Role.REPLAY, Deletions(), pool)
    matches = await follow_matches(host, Role.REPLAY, LOG_FEED, Matches(), pool)
    host.add_rpc(
        replay_pb2.DESCRIPTOR.services_by_name["ReplayService"],
        ReplayServicer(
            archive, seals, Shares(pool), matches.wait_until_current, ProxySettings.load()
        ),
    )
    host.add_rpc(
        admin_pb2.DESCRIPTOR.services_by_name["ReplayAdminService"],
        AdminServicer(archive, matches, accounts),
    )
    await keep_reviews(await host.bus(), pool)
    start_looking_for_cheats(host, pool, *start_announcing(host, pool, archive, seals, table))
