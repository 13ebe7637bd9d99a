"""Wires web together."""

import os
import ssl

from aiohttp import web

from trickhall.runtime.addresses import ProxySettings
from trickhall.runtime.host import STOP_GRACE, Host
from trickhall.runtime.listening import MAX_REQUEST_BYTES, http_tls
from trickhall.runtime.settings import SettingError

from .bridge import Bridge
from .files import file_routes
from .methods import public_methods
from .origins import Origins
from .settings import WebSettings
from .upstream import Upstream

# Without these two nobody can play. The client does without any of the others.
ESSENTIAL_SERVICES = ("lobby", "table")
POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "manifest-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, the browser itself refuses to turn any string into markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
SECURITY_HEADERS = {
    "Content-Security-Policy": "; ".join(POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Server": "trickhall",
}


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
    origins = Origins(settings.web_origins, settings.web_listen)
    proxies = ProxySettings.load()
    bridge = Bridge(methods, upstream, origins, proxies, settings.web_streams_per_address)
    host.on_drain(bridge.close_streams)

    app = web.Application(client_max_size=MAX_REQUEST_BYTES)
    app.add_routes([*file_routes(), web.get("/healthz", _healthy)])
    app.router.add_route("*", "/api/{method:.*}", bridge.serve)
    app.on_response_prepare.append(_secure)
    runner = web.AppRunner(
        app,
        access_log=None,
        shutdown_timeout=STOP_GRACE,
        keepalive_timeout=75,
        auto_decompress=False,
    )
    await runner.setup()
    host.cleanup.push_async_callback(runner.cleanup)
    host.web_address = await _listen(runner, settings.web_listen, tls)
    host.web_scheme = "https" if tls else "http"


async def _listen(runner: web.AppRunner, listen: str, tls: ssl.SSLContext | None) -> str:
    name, _, port = listen.rpartition(":")
    try:
        await web.TCPSite(runner, name.strip("[]"), int(port), ssl_context=tls).start()
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise SettingError("web_listen", f"cannot listen on {listen}: {cause}") from None
    return f"{name}:{runner.addresses[0][1]}"


async def _healthy(request: web.Request) -> web.Response:
    return web.Response(text="ok\n")


async def _secure(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(SECURITY_HEADERS)
