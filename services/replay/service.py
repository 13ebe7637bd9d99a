"""Wires replay together."""

from trickhall.api.replay.v1 import admin_pb2, replay_pb2
from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.feeds import LOG_FEED
from trickhall.runtime.following import follow_accounts, follow_matches
from trickhall.runtime.host import Host
from trickhall.runtime.tokens import Role

from .admin import AdminServicer
from .archive import Archive
from .projections import Deletions, Matches
from .servicer import ReplayServicer


async def start(host: Host) -> None:
    pool = await host.database("replay")
    archive = Archive(pool)
    accounts = await follow_accounts(host, Role.REPLAY, Deletions(), pool)
    matches = await follow_matches(host, Role.REPLAY, LOG_FEED, Matches(), pool)
    host.add_rpc(
        replay_pb2.DESCRIPTOR.services_by_name["ReplayService"],
        ReplayServicer(archive, matches.wait_until_current, ProxySettings.load()),
    )
    host.add_rpc(
        admin_pb2.DESCRIPTOR.services_by_name["ReplayAdminService"],
        AdminServicer(archive, matches, accounts),
    )
