"""Wires ranking together."""

from trickhall.api.ranking.v1 import admin_pb2, internal_pb2, ranking_pb2
from trickhall.runtime.chores import every
from trickhall.runtime.feeds import RESULTS_FEED
from trickhall.runtime.following import follow_accounts, follow_matches
from trickhall.runtime.host import Host
from trickhall.runtime.tokens import Role

from .accounts import ACCOUNTS_POSITION, Accounts
from .admin import AdminServicer
from .internal import InternalServicer
from .lobby import Lobby
from .results import Results
from .seasons import LOOK_SECONDS, Closer
from .servicer import RankingServicer
from .takeover import POSITION_NAME, Takeover


async def start(host: Host) -> None:
    pool = await host.database("ranking")
    accounts = await follow_accounts(host, Role.RANKING, Accounts(), pool, ACCOUNTS_POSITION)
    results = await follow_matches(host, Role.RANKING, RESULTS_FEED, Results(), pool, POSITION_NAME)
    takeover = Takeover(pool, results.wait_until_current)
    host.health.require("ratings", takeover.is_ready)
    host.spawn(every(LOOK_SECONDS, Closer(pool, results.catch_up).close_seasons))
    lobby = Lobby(host.connect("lobby", Role.RANKING))
    host.add_rpc(
        ranking_pb2.DESCRIPTOR.services_by_name["RankingService"],
        RankingServicer(pool, lobby, takeover, results.wait_until_current),
    )
    host.add_rpc(
        internal_pb2.DESCRIPTOR.services_by_name["RankingInternalService"],
        InternalServicer(pool, takeover),
    )
    host.add_rpc(
        admin_pb2.DESCRIPTOR.services_by_name["RankingAdminService"],
        AdminServicer(pool, results, accounts),
    )
