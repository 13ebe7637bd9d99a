"""Wires web together."""

import logging
import os
import ssl

from aiohttp import web

from trickhall.files import raise_open_file_limit
from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.host import STOP_GRACE, Host
from trickhall.runtime.listening import http_tls
from trickhall.runtime.public import PublicSettings
from trickhall.runtime.settings import SettingError

from .bridge import Bridge
from .connections import Server
from .files import files_by_path
from .methods import public_methods
from .origins import Origins
from .settings import WebSettings
from .site import Site
from .upstream import Upstream

# Without these two nobody can play. The client does without any of the others.
ESSENTIAL_SERVICES = ("lobby", "table")
# The rest are for whatever else the process runs.
SHARE_OF_FILES = 0.8
# A class opens the page at the same moment.
BACKLOG = 4096


async def start(host: Host) -> None:
    settings = WebSettings.load()
    tls = http_tls(host.settings) if settings.web_tls else None
    methods = public_methods()
    services = {method.service for method in methods.values()}
    addresses = {name: address for name in services if (address := host.address_of(name))}
    for name in ESSENTIAL_SERVICES:
        if name not in addresses:
            raise SettingError(f"{name}_address", "it must be set")
    upstream = Upstream(addresses)
    host.cleanup.push_async_callback(upstream.close)
    public_url = PublicSettings.load().public_url
    listed = [*settings.web_origins, *([public_url] if public_url else [])]
    origins = Origins(listed, settings.web_listen)
    proxies = ProxySettings.load()
    bridge = Bridge(methods, upstream, origins, proxies, settings.web_streams_per_address)
    host.on_drain(bridge.close_streams)

    # It would log whatever subprotocols a client asks for.
    logging.getLogger("aiohttp.websocket").setLevel(logging.ERROR)
    site = Site(files_by_path(), bridge)
    connections = min(settings.web_connections, int(raise_open_file_limit() * SHARE_OF_FILES))
    server = Server(site.serve, proxies, connections, settings.web_stall_seconds)
    runner = web.ServerRunner(server, shutdown_timeout=STOP_GRACE)
    await runner.setup()
    host.cleanup.push_async_callback(runner.cleanup)
    host.web_address = await _listen(runner, settings.web_listen, tls)
    host.web_scheme = "https" if tls else "http"


async def _listen(runner: web.ServerRunner, listen: str, tls: ssl.SSLContext | None) -> str:
    name, _, port = listen.rpartition(":")
    try:
        site = web.TCPSite(runner, name.strip("[]"), int(port), ssl_context=tls, backlog=BACKLOG)
        await site.start()
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise SettingError("web_listen", f"cannot listen on {listen}: {cause}") from None
    return f"{name}:{runner.addresses[0][1]}"
