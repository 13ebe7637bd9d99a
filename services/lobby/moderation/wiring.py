"""Wires moderation together."""

from trickhall.api.lobby.v1 import flags_pb2, moderation_pb2
from trickhall.runtime.chores import every
from trickhall.runtime.database import Pool
from trickhall.runtime.host import Host
from trickhall.runtime.tokens import Role

from ..feed import AccountsFeed
from ..lobby import Lobby
from ..servicers.moderation import ModerationServicer
from .activity import Activity
from .bench import Bench
from .dossiers import Dossiers
from .flags import Flags
from .peers import Peers


async def start_moderation(host: Host, lobby: Lobby, pool: Pool, feed: AccountsFeed) -> Bench:
    channels = {
        service: host.connect(service, Role.LOBBY)
        for service in ("table", "ranking", "voice")
        if host.address_of(service)
    }
    flags = Flags(pool)
    bench = Bench(pool, feed, lobby.players, lobby.removals, Peers(channels))
    dossiers = Dossiers(pool, lobby.players, flags)
    activity = Activity(pool, channels["table"], await host.feed_bus())

    host.spawn(every(1, bench.end_lapsed_bans))
    host.spawn(every(1, bench.errands.run_due_at_voice))
    host.spawn(every(1, bench.errands.run_due_at_table))
    host.spawn(every(20, activity.count_players))
    host.spawn(every(30, activity.count_endings))
    host.spawn(every(3600, dossiers.drop_old))

    moderation = ModerationServicer(pool, bench, dossiers, flags, activity)
    for contract, servicer in ((moderation_pb2, moderation), (flags_pb2, flags)):
        host.add_contract(contract, servicer)
    return bench
