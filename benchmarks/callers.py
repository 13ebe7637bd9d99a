"""One request to the public API, made through gRPC alone, the SDK, or the browser's bridge."""

from contextlib import aclosing, asynccontextmanager

import aiohttp
import grpc
from google.protobuf import json_format, message_factory

from trickhall.client.connection import CHANNEL_OPTIONS, FixedToken, bearer
from trickhall.wire.public import public_rpcs

RPCS = {rpc.input_type.full_name: rpc for rpc in public_rpcs()}


@asynccontextmanager
async def callers_of(system):
    """By name, functions of a request and a token.

    A stream is read to its end, or to the first message with `until` in its text.
    """
    connection = system.connect()

    def through_grpc(request, token):
        return _method(channel, request)(request, metadata=bearer(token))

    def through_sdk(request, token):
        return _method(connection.channel_as(FixedToken(token)), request)(request)

    def through_bridge(request, token):
        send = _over_socket if _rpc(request).server_streaming else _post
        return send(http, f"/api{_path(request)}", json_format.MessageToDict(request), token)

    async with (
        grpc.aio.insecure_channel(system.address, CHANNEL_OPTIONS) as channel,
        aiohttp.ClientSession(system.url) as http,
    ):
        ways = {"gRPC": through_grpc, "SDK": through_sdk, "Bridge": through_bridge}
        yield {name: _caller(send) for name, send in ways.items()}


def _caller(send):
    async def call(request, token=None, until=None):
        if not _rpc(request).server_streaming:
            return await send(request, token)
        stream = send(request, token)
        async with aclosing(aiter(stream)) as messages:
            async for message in messages:
                if until and until in str(message):
                    break
        if isinstance(stream, grpc.aio.Call):
            stream.cancel()
        return message

    return call


def _rpc(request):
    return RPCS[request.DESCRIPTOR.full_name]


def _path(request):
    return f"/{_rpc(request).containing_service.full_name}/{_rpc(request).name}"


def _method(channel, request):
    """What a generated stub would hold."""
    rpc = _rpc(request)
    return (channel.unary_stream if rpc.server_streaming else channel.unary_unary)(
        _path(request),
        request_serializer=type(request).SerializeToString,
        response_deserializer=message_factory.GetMessageClass(rpc.output_type).FromString,
    )


async def _post(http, path, request, token):
    async with http.post(path, json=request, headers=bearer(token)) as response:
        assert response.ok, await response.text()
        return await response.json()


async def _over_socket(http, path, request, token):
    async with http.ws_connect(path, max_msg_size=0) as socket:
        await socket.send_json({"token": token})
        await socket.send_json(request)
        while "end" not in (frame := await socket.receive_json()):
            yield frame["message"]
        assert frame["end"]["code"] == "OK", frame
