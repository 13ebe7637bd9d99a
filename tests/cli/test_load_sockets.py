import asyncio

import grpc
import pytest

from trickhall.cli.load.sockets import Socket


async def test_a_socket_that_is_lost_in_its_handshake_breaks_its_streams():
    async def hang_up(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(hang_up, "127.0.0.1", 0) as server:
        socket = Socket(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/socket/table", None)
        stream = socket.open("/trickhall.table.v1.TableService/Play", "", bytes)
        with pytest.raises(grpc.aio.AioRpcError) as broken:
            await asyncio.wait_for(stream.read(), 10)

    assert broken.value.code() is grpc.StatusCode.UNAVAILABLE
    assert socket.is_closed
