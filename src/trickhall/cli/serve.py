"""`trickhall serve`: the named services in one process, set up by environment variables."""

import argparse

import structlog

from trickhall.runtime.host import installed_services, serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    known = ", ".join(installed_services())
    parser.add_argument("services", nargs="+", metavar="NAME", help=f"any of {known}")


async def run(args: argparse.Namespace) -> None:
    def announce(address: str) -> None:
        structlog.get_logger().info("serving", services=" ".join(args.services), address=address)

    await serve(args.services, announce)
