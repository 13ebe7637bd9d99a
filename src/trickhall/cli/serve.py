"""`trickhall serve`: the named services in one process, set up by environment variables."""

import argparse

import structlog

from trickhall.runtime.host import Host, installed_services, serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    known = ", ".join(installed_services())
    parser.add_argument("services", nargs="+", metavar="NAME", help=f"any of {known}")


async def run(args: argparse.Namespace) -> None:
    def announce(host: Host) -> None:
        log = structlog.get_logger().bind(services=" ".join(args.services), address=host.address)
        log.info("serving", **({"http": host.http.address} if host.http.address else {}))

    await serve(args.services, announce)
