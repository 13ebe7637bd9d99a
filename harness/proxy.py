"""A TCP proxy whose connections can fall silent, as when a machine is lost."""

import asyncio
from urllib.parse import urlsplit

from harness.system import free_port


class End(asyncio.Protocol):
    """One side of a connection. A silent one passes on nothing, not even that it has closed."""

    def __init__(self, proxy, other=None):
        self.other = other
        self.transport = None
        self.is_silent = proxy.is_gone
        self._proxy = proxy
        self._is_caller = other is None
        self._early = []

    def connection_made(self, transport):
        self.transport = transport
        self._proxy.ends.add(self)
        if self._is_caller and not self.is_silent:
            self._dialling = asyncio.create_task(self._dial())

    def data_received(self, data):
        if self.is_silent:
            return
        if self.other is None:
            self._early.append(data)
        elif self._is_caller:
            self._proxy.pass_request(data, self)
        else:
            self.other.write(data)

    def connection_lost(self, _):
        self._proxy.ends.discard(self)
        if self.other is not None and not self.is_silent:
            self.other.transport.close()

    def write(self, data):
        if not self.transport.is_closing():
            self.transport.write(data)

    async def _dial(self):
        host, _, port = self._proxy.target.rpartition(":")
        loop = asyncio.get_running_loop()
        try:
            _, self.other = await loop.create_connection(
                lambda: End(self._proxy, self), host, int(port)
            )
        except OSError:
            self.transport.abort()
            return
        self.other.is_silent = self.is_silent
        self.other.write(b"".join(self._early))
        if self.transport.is_closing():
            self.other.transport.close()


class Proxy:
    def __init__(self, target):
        self.target = target
        """Where new connections go, as HOST:PORT."""
        self.address = f"127.0.0.1:{free_port()}"
        self.is_gone = False
        """Whether new connections are silent too."""
        self.ends = set()

    async def __aenter__(self):
        host, _, port = self.address.partition(":")
        loop = asyncio.get_running_loop()
        self._server = await loop.create_server(lambda: End(self), host, int(port))
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for end in list(self.ends):
            end.transport.abort()

    def pass_request(self, data, caller):
        caller.other.write(data)

    def silence(self):
        """Of the connections that are open now."""
        for end in self.ends:
            end.is_silent = True

    def vanish(self):
        self.silence()
        self.is_gone = True

    def mend(self):
        self.is_gone = False
        for end in list(self.ends):
            if end.is_silent:
                end.transport.abort()


def by_way_of(url, *addresses):
    """The URL with other hosts in place of its own."""
    parts = urlsplit(url)
    return parts._replace(
        netloc=f"{parts.netloc.rpartition('@')[0]}@{','.join(addresses)}"
    ).geturl()
