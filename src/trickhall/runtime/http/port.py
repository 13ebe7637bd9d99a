"""A process's HTTP port, and what is mounted on it."""

import asyncio
import logging
import os
from collections.abc import Collection, Iterable

from trickhall.client.connection import Connection
from trickhall.files import raise_open_file_limit
from trickhall.wire.public import path_of

from ..addresses import ProxySettings
from ..listening import http_tls
from ..public import PublicSettings
from ..quotas import Cap, Quota
from ..rpc import Endpoint
from ..settings import HostSettings, SettingError
from .connections import Server
from .methods import public_methods
from .origins import Origins
from .passing_on import PassedOn
from .router import Pages, Router
from .settings import PAGES_LISTEN, WebSettings

# The rest are for whatever else the process runs.
SHARE_OF_FILES = 0.8
# A class opens the page at the same moment.
BACKLOG = 4096


class HttpPort:
    """It knows only the public RPCs, so no other can be mounted."""

    def __init__(self, host_settings: HostSettings) -> None:
        self._host_settings = host_settings
        self._settings = WebSettings.load()
        self._proxies = ProxySettings.load()
        self._methods = public_methods()
        self.pages: Pages | None = None
        """Answers whatever is not for the API."""
        self.scheme = "https" if self._settings.web_tls else "http"
        self.address: str | None = None
        """Set once it listens."""

    def mount(self, endpoints: Iterable[Endpoint]) -> None:
        for endpoint in endpoints:
            self._methods[path_of(endpoint.method)].serving = endpoint

    def pass_on(self, services: Collection[str], connection: Connection) -> None:
        """What is mounted, before or after, comes first."""
        cap = Cap(self._settings.web_streams_per_address, self._settings.web_connections)
        quota = Quota("calls and streams for other services", cap)
        for method in self._methods.values():
            if method.serving is None and method.service in services:
                method.serving = PassedOn(method, connection, self._proxies, quota)

    async def open(self) -> None:
        settings = self._settings
        listen = settings.web_listen or (PAGES_LISTEN if self.pages else None)
        if listen is None:
            return
        public_url = PublicSettings.load().public_url
        origins = Origins([*settings.web_origins, *([public_url] if public_url else [])], listen)
        self._router = Router(
            self._methods, self.pages, origins, self._proxies, settings.web_streams_per_address
        )
        # It would log whatever subprotocols a client asks for.
        logging.getLogger("aiohttp.websocket").setLevel(logging.ERROR)
        most = min(settings.web_connections, int(raise_open_file_limit() * SHARE_OF_FILES))
        self._server = Server(self._router.serve, self._proxies, most, settings.web_stall_seconds)
        tls = http_tls(self._host_settings) if settings.web_tls else None
        name, _, port = listen.rpartition(":")
        try:
            self._listener = await asyncio.get_running_loop().create_server(
                self._server.new_line, name.strip("[]"), int(port), ssl=tls, backlog=BACKLOG
            )
        except (OSError, OverflowError) as error:
            number = getattr(error, "errno", None)
            cause = os.strerror(number) if number and number > 0 else error
            raise SettingError("web_listen", f"cannot listen on {listen}: {cause}") from None
        self.address = f"{name}:{self._listener.sockets[0].getsockname()[1]}"

    def refuse_newcomers(self) -> None:
        """Streams go on. A socket is closed as soon as one of its streams ends or opens."""
        if self.address is not None:
            self._listener.close()
            self._router.sockets.is_stopping = True
            self._server.pre_shutdown()

    async def close(self, grace: float) -> None:
        if self.address is not None:
            self.refuse_newcomers()
            self._router.sockets.close_all()
            await self._server.shutdown(grace)
