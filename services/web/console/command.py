"""`trickhall admin console`."""

import argparse
import asyncio
import signal
import socket
import threading
import webbrowser
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web

from trickhall.api.lobby.v1.moderation_pb2 import ListOpenFlagsRequest
from trickhall.api.lobby.v1.moderation_pb2_grpc import ModerationAdminServiceStub
from trickhall.cli.admin.common import AUDITED_SERVICES, is_about_the_token
from trickhall.cli.local.ports import port_number, try_port
from trickhall.cli.server import add_address_argument, staff_connection
from trickhall.client.connection import Connection
from trickhall.wire.refusal import Refusal

from .calls import Calls
from .door import HOST, Door

PATIENCE = 1.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It runs until Ctrl-C, and only this machine can reach it."
    parser.add_argument("--port", type=port_number, default=0, help="(default: any that is free)")
    parser.add_argument("--no-browser", action="store_true", help="only print the link")
    add_address_argument(parser)


async def run(args: argparse.Namespace) -> None:
    stopped = asyncio.Event()
    async with AsyncExitStack() as stack:
        connections = {
            service: await stack.enter_async_context(staff_connection(args, service))
            for service in AUDITED_SERVICES
        }
        for connection in connections.values():
            connection.patience = PATIENCE
        await _check_token(connections["lobby"])

        try_port(HOST, args.port, "choose another with --port")
        listener = stack.enter_context(socket.create_server((HOST, args.port)))
        door = Door(Calls(connections), listener.getsockname()[1])
        runner = web.ServerRunner(web.Server(door.answer, access_log=None), shutdown_timeout=1)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.SockSite(runner, listener).start()

        for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(stop_signal, stopped.set)
        print(f"The console is at {door.link}")
        print("Whoever has that link acts in your name, until Ctrl-C.", flush=True)
        if not args.no_browser:
            _open_in_browser(door.link, Path(stack.enter_context(TemporaryDirectory())))
        await stopped.wait()


async def _check_token(lobby: Connection) -> None:
    """A lobby that is away is no reason to stop: the console is where that shows."""
    try:
        await ModerationAdminServiceStub(lobby.channel).ListOpenFlags(ListOpenFlagsRequest())
    except Refusal as refusal:
        if is_about_the_token(refusal):
            raise


def _open_in_browser(link: str, private_folder: Path) -> None:
    """By way of a file, since every user can read the arguments that a browser is started with."""
    page = private_folder / "console.html"
    page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0;url={link}">')
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()
