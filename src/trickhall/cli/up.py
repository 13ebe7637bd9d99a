"""`trickhall up`: every service in this process, on a private PostgreSQL and NATS."""

import argparse
import asyncio
import ipaddress
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial

from trickhall.cli.admin.common import AUDITED_SERVICES
from trickhall.cli.backups.database import DATABASE_URL, Database
from trickhall.cli.backups.finishing import Finisher
from trickhall.cli.backups.journal import JOURNAL, read_journal
from trickhall.cli.backups.keeping import KEPT, Keeper
from trickhall.cli.local.announcement import announce, without_credentials
from trickhall.cli.local.caddy import Caddy
from trickhall.cli.local.folder import DataFolder
from trickhall.cli.local.nats import Nats
from trickhall.cli.local.ports import port_number, try_port
from trickhall.cli.local.postgres import Postgres
from trickhall.cli.local.programs import PG_DUMP, require
from trickhall.cli.local.public import (
    TURN_URLS,
    add_public_arguments,
    chosen_relay,
    chosen_site,
    route_for,
)
from trickhall.cli.local.server import HOST, PrivateServer, free_port
from trickhall.cli.local.site import Site, host_and_port
from trickhall.cli.options import number
from trickhall.client.connection import Connection
from trickhall.errors import TrickhallError
from trickhall.runtime.addresses import LOOPBACK
from trickhall.runtime.host import Host, installed_services, serve
from trickhall.runtime.secrets import TokenFile, ensure_secrets, token_name
from trickhall.runtime.tokens import Role

NATS_URL = "TRICKHALL_NATS_URL"
PUBLIC_URL = "TRICKHALL_PUBLIC_URL"
TRUSTED_PROXIES = "TRICKHALL_TRUSTED_PROXIES"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Data is kept in TRICKHALL_DATA, by default your user data folder."
    add = parser.add_argument
    add(
        "--port",
        type=port_number,
        default=7420,
        metavar="N",
        help="default 7420; 0 picks a free one",
    )
    add(
        "--web-port",
        type=port_number,
        metavar="N",
        help="for browsers; default the one after --port",
    )
    add(
        "--host",
        type=_host,
        help="default 127.0.0.1; 0.0.0.0 lets other machines in. With --domain it is Caddy's",
    )
    add("--install", action="store_true", help="install any missing program, such as PostgreSQL")
    add(
        "--keep-backups",
        type=number(int, 0),
        default=KEPT,
        metavar="N",
        help=f"how many daily backups to keep; default {KEPT}, and 0 takes none",
    )
    for option, variable, title in (
        ("--database-url", DATABASE_URL, "PostgreSQL"),
        ("--nats-url", NATS_URL, "NATS"),
    ):
        parser.add_argument(
            option,
            default=os.environ.get(variable),
            metavar="URL",
            help=f"use this {title} instead of a private one (or set {variable})",
        )
    add_public_arguments(parser)


async def run(args: argparse.Namespace) -> None:
    folder, site = DataFolder.default(), chosen_site(args)
    # Behind Caddy the services are for this machine alone.
    host = HOST if site else args.host or HOST
    # Chosen here, so that they are the same when the services start again after a restore.
    port, web_port, promised = _chosen_ports(args, site)
    listen, web_listen = host_and_port(host, port), host_and_port(host, web_port)
    with folder.lock():
        own_address = try_port(host, port, "choose another --port or --host")
        try_port(host, web_port, "choose another --web-port or --host")
        caddy = Caddy(folder.caddy, route_for(site, args, listen, web_listen)) if site else None
        coturn = chosen_relay(site, args, folder)
        chosen = {
            DATABASE_URL: None if args.database_url else Postgres(folder.postgres),
            NATS_URL: None if args.nats_url else Nats(folder.nats),
            PUBLIC_URL: caddy,
            TURN_URLS: coturn,
        }
        private = {variable: server for variable, server in chosen.items() if server}
        programs = [server.program for server in private.values()]
        require([*programs, *([PG_DUMP] if args.keep_backups else [])], install=args.install)
        with suppress(asyncio.CancelledError):
            main = asyncio.current_task()
            assert main is not None
            _on_stop_signals(main.cancel)
            ensure_secrets(folder.secrets)
            async with _running(private.values(), promised):
                os.environ.update(
                    {DATABASE_URL: args.database_url, NATS_URL: args.nats_url}
                    | {variable: server.url for variable, server in private.items()},
                    TRICKHALL_LISTEN=listen,
                    TRICKHALL_WEB_LISTEN=web_listen,
                    TRICKHALL_SECRETS=str(folder.secrets),
                )
                if coturn:
                    os.environ.update({TURN_URLS: coturn.urls}, TRICKHALL_TURN_SECRET=coturn.secret)
                os.environ.setdefault("TRICKHALL_LOG_FORMAT", "console")
                os.environ.setdefault("TRICKHALL_LOG_LEVEL", "warning")
                # Web calls the other services from this machine, for browsers anywhere.
                proxies = [*LOOPBACK, own_address, os.environ.get(TRUSTED_PROXIES, "")]
                os.environ[TRUSTED_PROXIES] = ",".join(proxies)
                await _serve(folder, caddy, args.keep_backups)


def _chosen_ports(args: argparse.Namespace, site: Site | None) -> tuple[int, int, set[int]]:
    """For gRPC and for browsers; and all that are promised, which look free until bound."""
    next_port = args.port and (args.port + 1) % 65536
    web_port = next_port if args.web_port is None else args.web_port
    given = args.port, web_port, site.port if site else None, args.http_port
    promised = set(filter(None, given))
    promised.add(port := args.port or free_port(promised))
    promised.add(web_port := web_port or free_port(promised))
    return port, web_port, promised


async def _serve(folder: DataFolder, caddy: Caddy | None, kept: int) -> None:
    keeper = Keeper(Database(os.environ[DATABASE_URL]), folder.backups, kept, _warn)
    first_start: asyncio.Future[Host] = asyncio.Future()

    async def look_after() -> None:
        host = await first_start
        looking_after.add_done_callback(lambda _: host.stop())
        await _finish_any_restore(folder, host)
        announce(folder, _parts(folder, host, kept), folder.url(), caddy)
        await keeper.run()

    def on_ready(host: Host) -> None:
        folder.record_url(f"{host.http.scheme}://{_reachable(host.http.address or '')}")
        folder.record_address(_reachable(host.local_address))
        if not first_start.done():
            first_start.set_result(host)

    looking_after = asyncio.create_task(look_after())
    try:
        await serve(installed_services(), on_ready)
    finally:
        await _end(looking_after)
    if not looking_after.cancelled():
        looking_after.result()


async def _finish_any_restore(folder: DataFolder, host: Host) -> None:
    """One that was made while `up` was stopped, or that was cut short."""
    token, journal = TokenFile(folder.secrets / token_name(Role.OPERATOR)), folder.backups / JOURNAL
    async with Connection(_reachable(host.local_address), token) as connection:
        finisher = Finisher(dict.fromkeys(AUDITED_SERVICES, connection), partial(print, flush=True))
        try:
            if await finisher.closed_services():
                await finisher.finish(set(read_journal(journal)))
        except TrickhallError as error:
            _warn(f"players are kept out until `trickhall admin restore --yes` succeeds: {error}")


def _parts(folder: DataFolder, host: Host, kept: int) -> dict[str, str]:
    turn = os.environ.get(TURN_URLS, "").partition(",")[0]
    return {
        "gRPC": host.address,
        "PostgreSQL": without_credentials(os.environ[DATABASE_URL]),
        "NATS": without_credentials(os.environ[NATS_URL]),
        **({"TURN": turn} if turn else {}),
        "Data": str(folder.path),
        **({"Backups": f"daily, the last {kept}, in {folder.backups}"} if kept else {}),
    }


@asynccontextmanager
async def _running(servers: Iterable[PrivateServer], promised: set[int]) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        try:
            for server in servers:
                await server.start(besides=promised)
                stack.push_async_callback(server.stop)
                stack.push_async_callback(_end, asyncio.create_task(server.keep_running(_warn)))
            yield
        finally:
            # An impatient second Ctrl-C must not leave the servers behind.
            _on_stop_signals(lambda: None)


async def _end(task: asyncio.Task[None]) -> None:
    task.cancel()
    await asyncio.wait([task])


def _on_stop_signals(action: Callable[[], object]) -> None:
    """Holds until the services take SIGINT and SIGTERM over, and again once they are done."""
    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGINT, action)
    loop.add_signal_handler(signal.SIGTERM, action)
    # Closing the terminal stops everything too, except under nohup.
    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        loop.add_signal_handler(signal.SIGHUP, os.kill, os.getpid(), signal.SIGTERM)


def _host(text: str) -> str:
    if not (host := text.strip().strip("[]")):
        raise argparse.ArgumentTypeError("it is empty; give an address such as 127.0.0.1")
    return host


def _reachable(bound: str) -> str:
    """Where a client on this machine connects: "every interface" is not an address to call."""
    host, _, port = bound.rpartition(":")
    with suppress(ValueError):
        address = ipaddress.ip_address(host.strip("[]"))
        if address.is_unspecified:
            return host_and_port("127.0.0.1" if address.version == 4 else "::1", port)
    return bound


def _warn(message: str) -> None:
    with suppress(OSError):
        print(f"trickhall: {message}", file=sys.stderr, flush=True)
