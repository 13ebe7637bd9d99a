"""How often a player or an address may do things. Each replica counts by itself."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from urllib.parse import unquote

from cachetools import LRUCache

from trickhall.runtime.limits import TokenBucket
from trickhall.runtime.rpc import Call
from trickhall.wire.refusal import Refusal, rate_limited

from .settings import LobbySettings

REMEMBERED_KEYS = 50_000


class Limit:
    def __init__(self, what: str, burst: float, per_second: float) -> None:
        self._what = what
        self._burst = burst
        self._per_second = per_second
        self._buckets = LRUCache[Hashable, TokenBucket](REMEMBERED_KEYS)

    def count(self, key: Hashable) -> TokenBucket:
        if (bucket := self._buckets.get(key)) is None:
            bucket = self._buckets[key] = TokenBucket(self._per_second, self._burst)
        if wait := bucket.take():
            raise rate_limited(f"too many {self._what}; try again in {wait + 0.5:.0f} s", wait)
        return bucket

    @contextmanager
    def count_refusals(self, key: Hashable, reason: str) -> Iterator[None]:
        """Counts first and gives back after, so that guesses made at once all count."""
        bucket, guessed_wrong = self.count(key), False
        try:
            yield
        except Refusal as refusal:
            guessed_wrong = refusal.reason == reason
            raise
        finally:
            if not guessed_wrong:
                bucket.give_back()


class Limits:
    """Those by address leave room for a school of a thousand behind one router."""

    def __init__(self, settings: LobbySettings) -> None:
        def limit(what: str, burst: float, per_second: float) -> Limit:
            factor = settings.rate_limit_factor
            return Limit(what, max(1, burst * factor), per_second * factor)

        self.guests_by_address = limit("new players from this address", 2000, 1)
        self.sign_ins_by_address = limit("sign-ins from this address", 2000, 2)
        self.wrong_codes_by_address = limit("wrong codes from this address", 1000, 2)
        self.wrong_passwords_by_name = limit("wrong passwords", 100, 1 / 10)
        self.wrong_passwords_by_name_and_address = limit("wrong passwords", 10, 1 / 30)
        self.wrong_codes = limit("wrong codes", 20, 1 / 10)
        self.invitations = limit("invitations and friend requests", 40, 1 / 10)
        self.account_changes = limit("changes to the account", 60, 1 / 10)
        self.tables = limit("new tables", 60, 2)
        self.calls = limit("calls", 600, 50)
        self._proxies = settings.trusted_proxies

    def address_of(self, call: Call) -> str:
        forwarded = str(call.metadata.get("x-forwarded-for", ""))
        return client_address(call.context.peer(), forwarded, self._proxies)


def client_address(peer: str, forwarded: str, proxies: Sequence[IPv4Network | IPv6Network]) -> str:
    """The nearest hop that is not a proxy of ours. An IPv6 household counts as one address."""
    address = _parse_address(unquote(peer).partition(":")[2])
    hops = forwarded.split(",")
    while address and hops and any(address in network for network in proxies):
        if (earlier := _parse_address(hops.pop().strip())) is None:
            break
        address = earlier
    if isinstance(address, IPv6Address):
        return str(ip_network((int(address) >> 64 << 64, 64)))
    return str(address)


def _parse_address(text: str) -> IPv4Address | IPv6Address | None:
    has_port = "]:" in text or text.count(":") == 1
    try:
        address = ip_address((text.rpartition(":")[0] if has_port else text).strip("[]"))
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
