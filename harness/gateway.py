"""Stands in for a cluster's gateway: one address, whose requests go to the services by path."""

import asyncio
import random
import re
from contextlib import suppress

UNAVAILABLE = b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n\r\nno healthy upstream"
_OWNER = re.compile(r"(?:/api)?/trickhall\.(\w+)\.|/socket/(\w+)")


def owner_of(path):
    """`make deploy-check` holds the manifests' routes to this."""
    if named := _OWNER.match(path):
        return named[named.lastindex]
    return "lobby" if path.startswith("/browser/") else "web"


class Gateway:
    def __init__(self, system, chance=random):
        self.url = None
        self.is_direct = True
        """Otherwise web gets everything, as without the route `direct`."""
        self._system = system
        self._chance = chance
        self._clients = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, backlog=1024)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut(1)

    def cut(self, share):
        """Drops that share of the clients' connections."""
        for client in list(self._clients):
            if self._chance.random() < share:
                client.transport.abort()

    async def _serve(self, from_client, to_client):
        self._clients.add(to_client)
        try:
            with suppress(OSError, asyncio.IncompleteReadError):
                head = await from_client.readuntil(b"\r\n\r\n")
                if not (replica := await self._dial(head.split()[1].decode())):
                    to_client.write(UNAVAILABLE)
                    return
                from_replica, to_replica = replica
                to_replica.write(_as_the_last_request(head))
                await asyncio.gather(
                    _pass_on(from_client, to_replica), _pass_on(from_replica, to_client)
                )
        finally:
            self._clients.discard(to_client)
            to_client.close()

    async def _dial(self, path):
        service = owner_of(path) if self.is_direct else "web"
        replicas = [each for each in self._system.processes if service in each.services]
        # A page's files must all be of one release.
        if service != "web":
            self._chance.shuffle(replicas)
        for replica in replicas:
            with suppress(OSError):
                return await asyncio.open_connection(*replica.web_address.split(":"))
        return None


def _as_the_last_request(head):
    """The next one on the same connection could be for another service."""
    if re.search(rb"(?im)^upgrade:", head):
        return head
    return re.sub(rb"(?im)^connection:.*\n", b"", head[:-2]) + b"Connection: close\r\n\r\n"


async def _pass_on(reader, writer):
    with suppress(OSError):
        while (data := await reader.read(1 << 16)) and not writer.is_closing():
            writer.write(data)
    writer.close()
