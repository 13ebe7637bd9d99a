"""The SDK on the browser's road: calls are POSTs, and streams share two sockets.

A `Connection` opens these channels in place of gRPC's, so it retries and resumes just the same.
"""

import asyncio
import json
import ssl
from collections.abc import Callable
from functools import cache, partial
from itertools import count
from typing import Any, cast

import aiohttp
import grpc
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.message import Message

from trickhall.wire.frames import socket_path
from trickhall.wire.json_text import json_text
from trickhall.wire.refusal import Refusal

from .sockets import JsonSocket, Socket, Stream, broken, from_json, rpc_error

Metadata = tuple[tuple[str, str], ...]
POSTS_AT_ONCE = 32


class Road:
    """Any number of clients' way to one site. Each has sockets of its own, up to `most_sockets`."""

    def __init__(
        self,
        url: str,
        *,
        in_json: bool = False,
        most_sockets: int | None = None,
        ca_file: str | None = None,
    ) -> None:
        self.url = url.rstrip("/")
        self.in_json = in_json
        self.decode = from_json
        """Makes a message of a type from its JSON."""
        self._tls = ssl.create_default_context(cafile=ca_file) if url.startswith("https:") else None
        connector = aiohttp.TCPConnector(limit=POSTS_AT_ONCE, ssl=self._tls or True)
        self.http = aiohttp.ClientSession(connector=connector)
        self._clients = count()
        self._most_sockets = most_sockets
        self._sockets: dict[tuple[int, str], Socket] = {}

    def open_channel(self, _address: str, kind: "type[Channel] | None" = None) -> grpc.aio.Channel:
        client = next(self._clients)
        channel = (kind or Channel)(self, client % (self._most_sockets or client + 1))
        return cast(grpc.aio.Channel, channel)

    def socket_of(self, client: int, service: str) -> Socket:
        key = client, socket_path(service)
        if (socket := self._sockets.get(key)) is None or socket.is_closed:
            url = f"ws{self.url.removeprefix('http')}{key[1]}"
            socket = self._sockets[key] = (JsonSocket if self.in_json else Socket)(url, self._tls)
        return socket

    async def aclose(self) -> None:
        for socket in self._sockets.values():
            socket.close()
        await self.http.close()


class Channel:
    """As much of a gRPC channel as stubs use."""

    def __init__(self, road: Road, client: int) -> None:
        self._road = road
        self._client = client

    def unary_unary(self, path: str, **_: object) -> Callable[..., Any]:
        return partial(self._call, path)

    def unary_stream(self, path: str, **_: object) -> Callable[..., Stream]:
        return partial(self._open, path)

    stream_stream = unary_stream

    async def close(self) -> None:
        """The road closes the sockets."""

    async def _call(
        self, path: str, request: Message, timeout: float | None = None, metadata: Metadata = ()
    ) -> Message:
        road, kind = self._road, response_type(path)
        if road.in_json:
            url, content_type, body = f"/api{path}", "json", json_text(request).encode()
        else:
            url, content_type, body = path, "proto", request.SerializeToString()
        headers = {"content-type": f"application/{content_type}", **dict(metadata)}
        try:
            async with (
                asyncio.timeout(timeout),
                road.http.post(road.url + url, data=body, headers=headers) as response,
            ):
                answer = await response.read()
            if response.status == 200 and not road.in_json:
                return kind.FromString(answer)
            form = json.loads(answer)
            if response.status == 200:
                return road.decode(kind, form)
            refusal = Refusal.from_json(form) if road.in_json else Refusal.from_connect(form)
        except (aiohttp.ClientError, OSError, ValueError, KeyError) as error:
            # A gateway with no server behind it answers in words of its own.
            raise broken(error) from None
        raise rpc_error(refusal)

    def _open(self, path: str, request: Message | None = None, metadata: Metadata = ()) -> Stream:
        road, kind = self._road, response_type(path)
        token = dict(metadata).get("authorization", "").removeprefix("Bearer ")
        decode = partial(road.decode, kind) if road.in_json else kind.FromString
        stream = road.socket_of(self._client, path.split(".")[1]).open(path, token, decode)
        if request is not None:
            stream.send(request)
        return stream


@cache
def response_type(path: str) -> type[Message]:
    method = descriptor_pool.Default().FindMethodByName(path[1:].replace("/", "."))
    return message_factory.GetMessageClass(method.output_type)
