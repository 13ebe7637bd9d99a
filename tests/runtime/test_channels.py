"""Channels between services find new replicas and notice silence, in their own good time."""

import asyncio
import socket
import struct
from collections import Counter
from contextlib import asynccontextmanager

import grpc
import pytest

from harness.proxy import Proxy
from harness.system import eventually, free_port
from trickhall.client.connection import Connection
from trickhall.runtime.listening import bind, new_server

pytestmark = pytest.mark.long


class Names(asyncio.DatagramProtocol):
    """A name server that gives the same addresses for any name, as a headless Service's."""

    def __init__(self, *hosts):
        self.hosts = list(hosts)

    def connection_made(self, transport):
        self._transport = transport

    def datagram_received(self, query, asker):
        question = query[12 : query.index(0, 12) + 5]
        hosts = self.hosts if question[-4:-2] == b"\0\1" else []
        header = query[:2] + struct.pack(">5H", 0x8180, 1, len(hosts), 0, 0)
        record = struct.pack(">3HIH", 0xC00C, 1, 1, 0, 4)
        answers = b"".join(record + socket.inet_aton(host) for host in hosts)
        self._transport.sendto(header + question + answers, asker)


@asynccontextmanager
async def replica(address):
    async def name(_request, _context):
        return address.encode()

    async def echo(requests, _context):
        async for request in requests:
            yield request

    handlers = {
        "Name": grpc.unary_unary_rpc_method_handler(name),
        "Echo": grpc.stream_stream_rpc_method_handler(echo),
    }
    server = new_server()
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("test", handlers)])
    bind(server, "listen", address)
    await server.start()
    try:
        yield
    finally:
        await server.stop(None)


async def test_a_new_replica_gets_its_share_and_open_streams_go_on_until_they_fall_silent():
    names, port, hidden = Names("127.0.0.1"), free_port(), f"127.0.0.1:{free_port()}"
    udp, _ = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: names, ("127.0.0.1", 0)
    )
    target = f"dns://127.0.0.1:{udp.get_extra_info('sockname')[1]}/table.test:{port}"
    way = Proxy(hidden)
    way.address = f"127.0.0.1:{port}"
    async with (
        way,
        replica(hidden),
        replica(f"127.0.0.2:{port}"),
        Connection(target, spread=True) as connection,
    ):
        # As web calls: with no retries of ours.
        channel = connection.plain_channel("table")
        stream = channel.stream_stream("/test/Echo")()
        await stream.write(b"before")
        assert await stream.read() == b"before"

        names.hosts.append("127.0.0.2")

        async def is_even():
            answers = Counter([await channel.unary_unary("/test/Name")(b"") for _ in range(10)])
            return sorted(answers.values()) == [5, 5]

        assert await eventually(is_even, 60)
        await stream.write(b"after")
        assert await stream.read() == b"after"

        way.silence()
        with pytest.raises(grpc.aio.AioRpcError):
            await asyncio.wait_for(stream.read(), 30)
    udp.close()
