"""The name and port at which `up` serves HTTPS, and this machine's own addresses."""

import argparse
import ipaddress
import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

import psutil

from trickhall.errors import TrickhallError
from trickhall.runtime.public import DEFAULT_PORTS, origin_of

HTTPS_PORT = DEFAULT_PORTS["https"]
LAN_PORT = 7443
# No public authority issues a certificate for these.
PRIVATE_ENDINGS = (".localhost", ".local", ".internal", ".home.arpa", ".lan", ".home", ".test")
HOME_NETWORKS = [ipaddress.ip_network(n) for n in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_DOMAIN = re.compile(r"(?:(?!-)[a-z0-9-]{1,63}(?<!-)(?:\.(?=.)|$))+")


@dataclass(frozen=True)
class Site:
    name: str
    port: int = HTTPS_PORT

    @classmethod
    def parse(cls, text: str) -> Self:
        """`NAME[:PORT]`, as typed or as copied from a browser's address bar."""
        typed = re.sub(r"(?i)^https?://", "", text.strip()).removesuffix("#/")
        with suppress(ValueError):
            url = urlsplit(origin_of(f"https://{typed}"))
            site = cls((url.hostname or "").removesuffix("."), url.port or HTTPS_PORT)
            if url.port != 0 and (site.ip or _DOMAIN.fullmatch(site.name)):
                return site
        raise argparse.ArgumentTypeError(f"{text!r} is not a name such as play.example.com")

    @property
    def ip(self) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
        try:
            return ipaddress.ip_address(self.name)
        except ValueError:
            return None

    @property
    def address(self) -> str:
        return host_and_port(self.name, self.port).removesuffix(f":{HTTPS_PORT}")

    @property
    def url(self) -> str:
        return f"https://{self.address}"

    @property
    def is_private(self) -> bool:
        return bool(self.ip) or "." not in self.name or self.name.endswith(PRIVATE_ENDINGS)

    @property
    def is_loopback(self) -> bool:
        return self.ip.is_loopback if self.ip else f".{self.name}".endswith(".localhost")


def host_and_port(host: str, port: int | str) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def own_addresses() -> list[ipaddress.IPv4Address]:
    """The IPv4 addresses at which other machines may reach this one."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = (
        ipaddress.IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == socket.AF_INET
    )
    return [address for address in found if not (address.is_loopback or address.is_link_local)]


def lan_address() -> str:
    """Home routers mostly use the first of the networks, and containers and VPNs the others."""
    addresses = own_addresses()
    for network in HOME_NETWORKS:
        for address in addresses:
            if address in network:
                return str(address)
    raise TrickhallError(
        f"this machine is on no home network; name its address, as --domain ADDRESS:{LAN_PORT}"
    )
