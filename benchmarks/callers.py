"""One request to the public API or the moderators', made through gRPC alone, the SDK, or HTTP."""

from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

import grpc

from harness.roads import road_to
from trickhall.cli.load.road import response_type
from trickhall.client.connection import CHANNEL_OPTIONS, FixedToken, bearer
from trickhall.services.web.console.calls import METHODS
from trickhall.wire.public import path_of, public_rpcs

RPCS = {rpc.input_type.full_name: rpc for rpc in (*public_rpcs(), *METHODS)}


@asynccontextmanager
async def callers_of(system, roads=("Connect", "/api/"), url=None):
    """By name, functions of a request and a token.

    A stream is read to its end, or `until` so many messages, or one with that in its text. Each
    response is parsed as a page would: JSON stays what `json.loads` makes of it.
    """
    connection = system.connect()

    def through_channel(channel, request, token):
        return _method(channel, request)(request, metadata=bearer(token))

    def through_sdk(request, token):
        return _method(connection.channel_as(FixedToken(token)), request)(request)

    async with AsyncExitStack() as stack:
        plain = grpc.aio.insecure_channel(system.address, CHANNEL_OPTIONS)
        await stack.enter_async_context(plain)
        ways = {"gRPC": partial(through_channel, plain), "SDK": through_sdk}
        for name in roads:
            road = road_to(url or system.url, name, decode=lambda _, form: form)
            ways[name] = partial(through_channel, (await stack.enter_async_context(road))(""))
        yield {name: _caller(send) for name, send in ways.items()}


def _caller(send):
    async def call(request, token=None, until=None):
        if not rpc_of(request).server_streaming:
            return await send(request, token)
        stream, count = send(request, token), 0
        async for message in stream:
            count += 1
            if until in str(message) if isinstance(until, str) else count == until:
                break
        if hasattr(stream, "cancel"):
            stream.cancel()
        else:
            await stream.aclose()
        return message

    return call


def rpc_of(request):
    return RPCS[request.DESCRIPTOR.full_name]


def _method(channel, request):
    """What a generated stub would hold."""
    rpc = rpc_of(request)
    return (channel.unary_stream if rpc.server_streaming else channel.unary_unary)(
        path_of(rpc),
        request_serializer=type(request).SerializeToString,
        response_deserializer=response_type(path_of(rpc)).FromString,
    )
