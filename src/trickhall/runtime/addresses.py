"""Tells a client's address from those of the proxies in between."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Annotated

from pydantic import BeforeValidator, Field, IPvAnyNetwork
from pydantic_settings import NoDecode

from .exchange import Exchange
from .rpc import Call
from .settings import Settings, comma_separated

FORWARDED_FOR = "x-forwarded-for"
LOOPBACK = ("127.0.0.0/8", "::1")

Networks = Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(comma_separated)]


class ProxySettings(Settings):
    trusted_proxies: Networks = Field(
        [ip_network(network) for network in LOOPBACK],
        description="The networks that the gateway, web and lobby connect from, with commas. Only "
        "they are believed about whom they forward a call for: the last address in "
        "`X-Forwarded-For`.",
    )
    outer_proxies: Networks = Field(
        [],
        description="The networks of any CDN or HTTP load balancer in front of the gateway, with "
        "commas. The address that one of them adds to `X-Forwarded-For` is believed too.",
    )

    def client_address(self, peer: str, forwarded_for: Iterable[str]) -> str:
        """Walks back from the peer, as anything before the first stranger may be made up.

        What the gateway saw is a stranger even in a trusted network: a load balancer that adds
        nothing to the header may have put a node's address in place of the client's.
        """
        hops = [hop.strip() for header in forwarded_for for hop in header.split(",")]
        client, believed = _parse(peer), self.trusted_proxies
        while hops and _is_in(client, believed) and (earlier := _parse(hops.pop())):
            client, believed = earlier, self.outer_proxies
        return str(client or peer)

    def trusts(self, peer: str) -> bool:
        return _is_in(_parse(peer), self.trusted_proxies)

    def network_of(self, call: Call) -> str:
        """What rate limits count by: the client's address, or an IPv6 household's whole /64."""
        return household_of(self.address_of(call.exchange))

    def address_of(self, exchange: Exchange) -> str:
        return self.client_address(exchange.peer, [str(exchange.metadata.get(FORWARDED_FOR, ""))])


def household_of(address: str) -> str:
    return str(ip_network(f"{address}/64", strict=False)) if ":" in address else address


def _is_in(address: IPv4Address | IPv6Address | None, networks: Networks) -> bool:
    return address is not None and any(address in network for network in networks)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
