"""`trickhall up`: every service in this process, on a private PostgreSQL and NATS."""

import argparse
import asyncio
import ipaddress
import os
import shlex
import shutil
import signal
import socket
import sys
import sysconfig
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

from trickhall.cli.local.coturn import Coturn
from trickhall.cli.local.folder import DataFolder
from trickhall.cli.local.nats import Nats
from trickhall.cli.local.postgres import Postgres
from trickhall.cli.local.programs import require
from trickhall.cli.local.server import PrivateServer
from trickhall.errors import TrickhallError
from trickhall.runtime.addresses import LOOPBACK
from trickhall.runtime.host import Host, installed_services, serve
from trickhall.runtime.secrets import ensure_secrets

DATABASE_URL = "TRICKHALL_DATABASE_URL"
NATS_URL = "TRICKHALL_NATS_URL"
TURN_URLS = "TRICKHALL_TURN_URLS"
TRUSTED_PROXIES = "TRICKHALL_TRUSTED_PROXIES"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Data is kept in TRICKHALL_DATA, by default your user data folder."
    parser.add_argument(
        "--port", type=_port, default=7420, metavar="N", help="default 7420; 0 picks a free one"
    )
    parser.add_argument(
        "--web-port", type=_port, metavar="N", help="for browsers; default the one after --port"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="default 127.0.0.1; 0.0.0.0 lets other machines in"
    )
    parser.add_argument(
        "--turn",
        nargs="?",
        const="",
        metavar="ADDRESS",
        help="also run coturn, for voice at public tables; on this IPv4 address, or else --host's",
    )
    parser.add_argument(
        "--install", action="store_true", help="install PostgreSQL, NATS and coturn if needed"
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


async def run(args: argparse.Namespace) -> None:
    folder = DataFolder.default()
    host = args.host.strip().strip("[]")
    next_port = args.port and (args.port + 1) % 65536
    web_port = next_port if args.web_port is None else args.web_port
    with folder.lock():
        own_address = _check_free(host, args.port, "--port")
        _check_free(host, web_port, "--web-port")
        private: dict[str, PrivateServer] = {}
        if not args.database_url:
            private[DATABASE_URL] = Postgres(folder.postgres)
        if not args.nats_url:
            private[NATS_URL] = Nats(folder.nats)
        if args.turn is not None:
            relay_address = _relay_address(args.turn.strip() or own_address)
            private[TURN_URLS] = coturn = Coturn(folder.coturn, relay_address)
            os.environ["TRICKHALL_TURN_SECRET"] = coturn.secret
        with suppress(asyncio.CancelledError):
            main = asyncio.current_task()
            assert main is not None
            _on_stop_signals(main.cancel)
            require([server.program for server in private.values()], install=args.install)
            ensure_secrets(folder.secrets)
            async with _running(private.values()):
                os.environ.update(
                    {DATABASE_URL: args.database_url, NATS_URL: args.nats_url}
                    | {variable: server.url for variable, server in private.items()},
                    TRICKHALL_LISTEN=_address(host, args.port),
                    TRICKHALL_WEB_LISTEN=_address(host, web_port),
                    TRICKHALL_SECRETS=str(folder.secrets),
                )
                os.environ.setdefault("TRICKHALL_LOG_FORMAT", "console")
                os.environ.setdefault("TRICKHALL_LOG_LEVEL", "warning")
                # Web calls the other services from this machine, for browsers anywhere.
                proxies = [*LOOPBACK, own_address, os.environ.get(TRUSTED_PROXIES, "")]
                os.environ[TRUSTED_PROXIES] = ",".join(proxies)
                await serve(installed_services(), lambda ready: _announce(folder, ready))


@asynccontextmanager
async def _running(servers: Iterable[PrivateServer]) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        try:
            for server in servers:
                await server.start()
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


def _port(text: str) -> int:
    if not text.strip().isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _address(host: str, port: int | str) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def _check_free(host: str, port: int, option: str) -> str:
    """Returns the host's IP address."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not host:
        raise TrickhallError("--host is empty; give an address such as 127.0.0.1")
    try:
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
            return str(probe.getsockname()[0])
    except OSError as error:
        raise TrickhallError(
            f"cannot listen on {_address(host, port)}: {error.strerror}; "
            f"choose another {option} or --host"
        ) from error


def _relay_address(host: str) -> str:
    address = ipaddress.ip_address(_check_free(host, 0, "--turn"))
    if address.is_unspecified or address.version != 4:
        raise TrickhallError(
            f"coturn cannot relay on {address}; give --turn the IPv4 address at which players "
            "reach this machine"
        )
    return str(address)


def _announce(folder: DataFolder, host: Host) -> None:
    assert host.web_address is not None
    folder.record_address(_reachable(host.local_address))
    print(
        "trickhall is ready",
        f"  gRPC        {host.address}",
        f"  PostgreSQL  {_without_credentials(os.environ[DATABASE_URL])}",
        f"  NATS        {_without_credentials(os.environ[NATS_URL])}",
        *([f"  TURN        {os.environ[TURN_URLS]}"] if os.environ.get(TURN_URLS) else []),
        f"  Data        {folder.path}",
        "",
        f"Play in a browser at {host.web_scheme}://{_reachable(host.web_address)}/",
        "",
        "Ctrl-C stops it. To play in a terminal, run this in another one:",
        f"  {_play_command(folder)}",
        sep="\n",
        flush=True,
    )


def _reachable(bound: str) -> str:
    """Where a client on this machine connects: "every interface" is not an address to call."""
    host, _, port = bound.rpartition(":")
    with suppress(ValueError):
        address = ipaddress.ip_address(host.strip("[]"))
        if address.is_unspecified:
            return _address("127.0.0.1" if address.version == 4 else "::1", port)
    return bound


def _without_credentials(url: str) -> str:
    return urlsplit(url).netloc.rpartition("@")[2] or "a local socket"


def _play_command(folder: DataFolder) -> str:
    script = Path(sysconfig.get_path("scripts"), "trickhall")
    if not script.exists():
        words = [sys.executable, "-m", "trickhall"]
    elif (on_path := shutil.which("trickhall")) and script.samefile(on_path):
        words = ["trickhall"]
    else:
        words = [str(script)]
    command = shlex.join([*words, "play"])
    if os.environ.get("TRICKHALL_DATA"):
        return f"TRICKHALL_DATA={shlex.quote(str(folder.path))} {command}"
    return command


def _warn(message: str) -> None:
    with suppress(OSError):
        print(f"trickhall: {message}", file=sys.stderr, flush=True)
