"""The options by which `up` serves other machines, and the Caddy and coturn that they call for."""

import argparse
import ipaddress
import os

from trickhall.cli.options import flag_of, given_options
from trickhall.errors import TrickhallError
from trickhall.runtime.public import DEFAULT_PORTS
from trickhall.runtime.settings import TrustSettings

from .caddy_config import LETS_ENCRYPT, Route
from .coturn import Coturn
from .folder import DataFolder
from .ports import port_number, try_port
from .server import HOST
from .site import HTTPS_PORT, LAN_PORT, Site, lan_address, own_addresses

TURN_URLS = "TRICKHALL_TURN_URLS"
TURN_PORT = 3478


def add_public_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for other machines")
    either = group.add_mutually_exclusive_group()
    either.add_argument(
        "--domain",
        type=Site.parse,
        metavar="NAME[:PORT]",
        help="serve browsers and gRPC over HTTPS at this name, with voice; "
        "getting its certificate accepts the terms of Let's Encrypt",
    )
    either.add_argument(
        "--lan", action="store_true", help="serve HTTPS to the phones on this machine's network"
    )
    group.add_argument(
        "--http-port",
        type=port_number,
        metavar="N",
        help="for redirects to HTTPS; default 80 with a public --domain, and 0 for none",
    )
    group.add_argument(
        "--acme-directory", metavar="URL", help="a certificate authority in place of Let's Encrypt"
    )
    group.add_argument(
        "--turn",
        nargs="?",
        const="",
        metavar="ADDRESS",
        help="also run coturn, for voice at public tables; on this IPv4 address, or else --host's",
    )


def chosen_site(args: argparse.Namespace) -> Site | None:
    site: Site | None = Site(args.host or lan_address(), LAN_PORT) if args.lan else args.domain
    if site is None and (stray := given_options(args, ("http_port", "acme_directory"))):
        raise TrickhallError(f"{flag_of(stray[0])} goes with --domain")
    if site and site.ip and site.ip.is_unspecified:
        raise TrickhallError(f"no device can reach {site.name}; give this machine's own address")
    return site


def route_for(site: Site, args: argparse.Namespace, grpc_address: str, web_address: str) -> Route:
    directory = args.acme_directory or (None if site.is_private else LETS_ENCRYPT)
    if directory and not directory.startswith("https://"):
        raise TrickhallError("--acme-directory must begin with https://")
    usual_http_port = DEFAULT_PORTS["http"] if directory or site.port == HTTPS_PORT else None
    http_port = usual_http_port if args.http_port is None else args.http_port or None
    if http_port == site.port:
        raise TrickhallError(f"HTTP and HTTPS cannot both be on port {http_port}")
    trust = TrustSettings.load().tls_ca if args.acme_directory else None
    return Route(
        site=site,
        host=_interface(site, args),
        http_port=http_port,
        acme_directory=directory,
        acme_trust=trust and trust.absolute(),
        grpc_address=grpc_address,
        web_address=web_address,
    )


def chosen_relay(site: Site | None, args: argparse.Namespace, folder: DataFolder) -> Coturn | None:
    """A domain has one unasked, unless the settings name another."""
    if args.turn is None and (args.domain is None or os.environ.get(TURN_URLS)):
        return None
    asked = (args.turn or "").strip()
    if site is None:
        return Coturn(folder.coturn, _relay_address(asked or args.host or HOST))
    interface = _interface(site, args)
    everywhere = interface in ("", "0.0.0.0", "::")
    if everywhere and not asked:
        # Any will do, since audio goes only from the relay to itself.
        asked = str(min(own_addresses(), key=lambda own: own.is_private, default=HOST))
    return Coturn(
        folder.coturn,
        _relay_address(asked or interface),
        name=site.name,
        port=TURN_PORT if site.port == HTTPS_PORT else None,
        everywhere=everywhere,
    )


def _interface(site: Site, args: argparse.Namespace) -> str:
    """Empty for all."""
    if args.host:
        return try_port(args.host, 0, "")
    if site.ip and (args.lan or site.is_loopback):
        return site.name
    return HOST if site.is_loopback else ""


def _relay_address(host: str) -> str:
    address = ipaddress.ip_address(try_port(host, 0, ""))
    if address.is_unspecified or address.version != 4:
        raise TrickhallError(
            f"coturn cannot relay on {address}; give --turn the IPv4 address at which players "
            "reach this machine"
        )
    return str(address)
