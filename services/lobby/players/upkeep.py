"""Wires what looks after accounts: names, exports, revoked tokens, deletion and expiry."""

from functools import partial

import structlog

from trickhall.api.lobby.v1 import data_pb2, token_pb2
from trickhall.client.connection import Connection
from trickhall.runtime.chores import every
from trickhall.runtime.database import Pool, patiently
from trickhall.runtime.host import Host
from trickhall.runtime.tokens import Role

from ..feed import AccountsFeed
from ..lobby import Lobby
from ..names.filtered_words import FilteredWords
from ..servicers.data import DataServicer, ExportAccount
from ..servicers.tokens import TokenServicer
from . import holds
from .expiry import Expiry
from .export import READERS

HOUR = 3600

log = structlog.get_logger()


async def start_upkeep(
    host: Host, lobby: Lobby, pool: Pool, feed: AccountsFeed, export_account: ExportAccount
) -> None:
    async def drop_lapsed() -> None:
        await holds.drop_lapsed(pool)
        await lobby.contacts.drop_lapsed_refusals()
        await lobby.invitations.notices.drop_lapsed()

    host.read_accounts = feed.read
    names = lobby.players.names
    words = FilteredWords(pool, names)
    await patiently(names.open)
    await patiently(words.recall)
    peers = _peers(host)
    expiry = Expiry(pool, lobby.removals, host.connect("table", Role.LOBBY), await host.feed_bus())

    if "voice" in peers:
        host.spawn(partial(words.follow, host.connect("voice", Role.LOBBY)))
    host.spawn(every(2, names.record_new_names))
    host.spawn(every(30, expiry.hear_of_finishers))
    host.spawn(every(HOUR, expiry.expire_guests))
    host.spawn(every(HOUR, expiry.evict_the_deleted))
    host.spawn(every(HOUR, drop_lapsed))

    data = DataServicer(lobby.keys, export_account, peers)
    tokens = TokenServicer(lobby.players, feed)
    for contract, servicer in ((data_pb2, data), (token_pb2, tokens)):
        host.add_contract(contract, servicer)


def _peers(host: Host) -> dict[str, Connection]:
    """The services that hold some of a player's data."""
    peers = {}
    for service in READERS:
        if address := host.address_of(service):
            peers[service] = Connection(address, patience=2, spread=True)
            host.cleanup.push_async_callback(peers[service].close)
        else:
            log.warning("exports will leave out a service with no address", service=service)
    return peers
