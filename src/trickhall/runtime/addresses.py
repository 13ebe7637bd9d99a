"""Tells a client's address from those of the proxies in between."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Annotated
from urllib.parse import unquote

from pydantic import BeforeValidator, Field, IPvAnyNetwork
from pydantic_settings import NoDecode

from .rpc import Call
from .settings import Settings, comma_separated

FORWARDED_FOR = "x-forwarded-for"
LOOPBACK = ("127.0.0.0/8", "::1")


class ProxySettings(Settings):
    trusted_proxies: Annotated[list[IPvAnyNetwork], NoDecode, BeforeValidator(comma_separated)] = (
        Field(
            [ip_network(network) for network in LOOPBACK],
            description="The networks of the gateway and of web, with commas. Only they are "
            "believed when they say whom they forward a call for.",
        )
    )

    def client_address(self, peer: str, forwarded_for: Iterable[str]) -> str:
        """Walks back from the peer, as anything before the first stranger may be made up."""
        hops = [hop.strip() for header in forwarded_for for hop in header.split(",")]
        client = _parse(peer)
        while client and hops and any(client in network for network in self.trusted_proxies):
            if not (earlier := _parse(hops.pop())):
                break
            client = earlier
        return str(client or peer)

    def trusts(self, peer: str) -> bool:
        address = _parse(peer)
        return address is not None and any(address in network for network in self.trusted_proxies)

    def network_of(self, call: Call) -> str:
        """What rate limits count by: the client's address, or an IPv6 household's whole /64."""
        host = unquote(call.context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
        address = self.client_address(host, [str(call.metadata.get(FORWARDED_FOR, ""))])
        return household_of(address)


def household_of(address: str) -> str:
    return str(ip_network(f"{address}/64", strict=False)) if ":" in address else address


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address
