"""Every transport as a channel for the SDK, so that one test or benchmark can take any of them."""

import base64
import json
import ssl
import struct
from contextlib import aclosing, asynccontextmanager
from functools import partial
from urllib.parse import unquote

import aiohttp
import grpc

from trickhall.cli.load.road import Channel, Road, response_type
from trickhall.cli.load.sockets import from_json, rpc_error
from trickhall.wire.json_text import json_text
from trickhall.wire.refusal import DETAILS_KEY, Refusal

ENVELOPE = struct.Struct("!BI")
CODES = {str(code.value[0]): code for code in grpc.StatusCode}


class Responses:
    """An async generator, as one of gRPC's calls."""

    def __init__(self, responses):
        self._responses = responses
        self.opened = None

    def __aiter__(self):
        return self._responses

    async def read(self):
        return await anext(self._responses, grpc.aio.EOF)

    def cancel(self):
        if self.opened is not None:
            self.opened.close()


class PostingChannel(Channel):
    """Streams are answers to POSTs, in envelopes."""

    media_type = "application/connect"

    def _open(self, path, request=None, metadata=()):
        call = Responses(
            self._responses(path, request, metadata, lambda r: setattr(call, "opened", r))
        )
        return call

    async def _responses(self, path, request, metadata, keep=lambda _: None):
        road, kind = self._road, response_type(path)
        body = json_text(request).encode() if road.in_json else request.SerializeToString()
        content_type = f"{self.media_type}+{'json' if road.in_json else 'proto'}"
        async with road.streams.post(
            road.url + path,
            data=ENVELOPE.pack(0, len(body)) + body,
            headers={"content-type": content_type, **dict(metadata)},
        ) as response:
            keep(response)
            assert (response.status, response.content_type) == (200, content_type)
            while True:
                flags, size = ENVELOPE.unpack(await response.content.readexactly(ENVELOPE.size))
                data = await response.content.readexactly(size)
                if flags:
                    assert not await response.content.read()
                    self._end(flags, data)
                    return
                yield road.decode(kind, json.loads(data)) if road.in_json else kind.FromString(data)

    def _end(self, flags, data):
        assert flags == 2
        if error := json.loads(data).get("error"):
            raise rpc_error(Refusal.from_connect(error))


class ConnectChannel(PostingChannel):
    async def _call(self, path, request, timeout=None, metadata=()):
        if not self._road.in_json:
            return await super()._call(path, request, timeout, metadata)
        headers = {"content-type": "application/json", **dict(metadata)}
        url = self._road.url + path
        async with self._road.http.post(url, data=json_text(request), headers=headers) as response:
            form = await response.json()
        if not response.ok:
            raise rpc_error(Refusal.from_connect(form))
        return self._road.decode(response_type(path), form)


class GrpcWebChannel(PostingChannel):
    media_type = "application/grpc-web"

    async def _call(self, path, request, timeout=None, metadata=()):
        (answer,) = [each async for each in self._responses(path, request, metadata)]
        return answer

    def _end(self, flags, data):
        assert flags == 0x80
        trailers = dict(line.split(": ") for line in data.decode().splitlines())
        if trailers["grpc-status"] != "0":
            details = grpc.aio.Metadata((DETAILS_KEY, base64.b64decode(trailers[DETAILS_KEY])))
            code, message = CODES[trailers["grpc-status"]], unquote(trailers["grpc-message"])
            raise grpc.aio.AioRpcError(code, grpc.aio.Metadata(), details, message)


class ApiChannel(Channel):
    """Each stream has a socket of its own, under /api/."""

    def _open(self, path, request=None, metadata=()):
        async def responses():
            token = dict(metadata).get("authorization", "").removeprefix("Bearer ")
            try:
                socket = await road.streams.ws_connect(f"{road.url}/api{path}", max_msg_size=0)
            except aiohttp.WSServerHandshakeError as error:
                assert error.status == 404
                raise rpc_error(Refusal(CODES["5"], "NO_SUCH_METHOD", "")) from None
            call.opened = socket._response
            await socket.send_json({"token": token})
            await socket.send_str(json_text(request))
            while "end" not in (frame := await socket.receive_json()):
                yield road.decode(response_type(path), frame["message"])
            await socket.close()
            if frame["end"]["code"] != "OK":
                raise rpc_error(Refusal.from_json(frame["end"]))

        road, call = self._road, Responses(responses())
        return call


ROADS = {
    "socket": (Channel, False),
    "socket, JSON": (Channel, True),
    "Connect": (ConnectChannel, False),
    "Connect, JSON": (ConnectChannel, True),
    "gRPC-Web": (GrpcWebChannel, False),
    "gRPC-Web, JSON": (GrpcWebChannel, True),
    "/api/": (ApiChannel, True),
}
TWO_WAY = ("gRPC", "socket", "socket, JSON")


@asynccontextmanager
async def road_to(url, name, decode=from_json, ca_file=None):
    """Gives the `open_channel` for a `Connection`, which for "gRPC" is None."""
    if name == "gRPC":
        yield None
        return
    kind, in_json = ROADS[name]
    unlimited = aiohttp.TCPConnector(
        limit=0, ssl=ssl.create_default_context(cafile=ca_file) if ca_file else True
    )
    async with (
        aclosing(Road(url, in_json=in_json, ca_file=ca_file)) as road,
        aiohttp.ClientSession(connector=unlimited) as road.streams,
    ):
        road.decode = decode
        yield partial(road.open_channel, kind=kind)
