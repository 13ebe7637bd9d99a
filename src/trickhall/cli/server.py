"""How a command finds the server that it talks to, and the operator's credential."""

import argparse
import os

from trickhall.cli.local.folder import DataFolder
from trickhall.client.connection import Connection, FixedToken
from trickhall.errors import TrickhallError
from trickhall.files import read_word

_ROUTE_PREFIX, _ROUTE_SUFFIX = "TRICKHALL_", "_ADDRESS"


def add_address_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--address",
        metavar="HOST:PORT",
        default=os.environ.get("TRICKHALL_ADDRESS"),
        help="the server, after grpcs:// for TLS "
        "(default: TRICKHALL_ADDRESS, or the one that `trickhall up` runs here)",
    )


def server_address(args: argparse.Namespace) -> str:
    address: str | None = args.address or DataFolder.default().address()
    if not address:
        raise TrickhallError("no local server: start one with `trickhall up`, or give --address")
    return address.strip()


def site_url(args: argparse.Namespace) -> str:
    """The server's HTTP port, for a command that goes by the browser's road."""
    if args.address and args.address.strip().lower().startswith(("http://", "https://")):
        return str(args.address.strip())
    data = DataFolder.default()
    if server_address(args) != data.address():
        raise TrickhallError("give the site's URL as the address, such as http://127.0.0.1:7421")
    return data.url()


def service_routes() -> dict[str, str]:
    """Services with an address of their own, from variables such as TRICKHALL_TABLE_ADDRESS."""
    return {
        name[len(_ROUTE_PREFIX) : -len(_ROUTE_SUFFIX)].lower(): address
        for name, address in os.environ.items()
        if name.startswith(_ROUTE_PREFIX) and name.endswith(_ROUTE_SUFFIX) and name.count("_") == 2
    }


def staff_token(args: argparse.Namespace) -> str | None:
    """An operator's or analyst's token: TRICKHALL_TOKEN, or else the local operator's.

    The local one is never sent to any server but the local one.
    """
    if token := os.environ.get("TRICKHALL_TOKEN"):
        return token.strip()
    data = DataFolder.default()
    token_file = data.secrets / "operator.token"
    if server_address(args) == data.address() and os.access(token_file, os.R_OK):
        return read_word(token_file, "a token")
    return None


def staff_connection(args: argparse.Namespace, service: str = "") -> Connection:
    """`service` says whose address to use for the RPCs that every service has."""
    token = staff_token(args)
    if token is None:
        raise TrickhallError("this needs an operator's credential: set TRICKHALL_TOKEN")
    routes = service_routes()
    return Connection(routes.get(service) or server_address(args), FixedToken(token), routes=routes)
