"""Carries one streaming RPC over one WebSocket.

The browser sends `{"token": …}` and then its requests. It gets `{"message": …}` for each response,
and last `{"end": …}` with the status. The token is not in the URL, which proxies log.
"""

import asyncio
from contextlib import suppress

import grpc
from aiohttp import WSMsgType, web
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from trickhall.wire.refusal import Refusal, bad_request

from .methods import Method
from .refusals import as_json
from .upstream import Stream, Upstream, Visitor

OPENING_SECONDS = 10
MAX_TOKEN = 4096


class Opening(BaseModel):
    model_config = ConfigDict(extra="forbid")
    token: str = Field("", max_length=MAX_TOKEN)


class _Gone(Exception):
    """The browser has closed the socket."""


async def carry(
    socket: web.WebSocketResponse, method: Method, upstream: Upstream, address: str
) -> None:
    with suppress(_Gone, ConnectionError):
        try:
            token = await _read_token(socket)
            stream = upstream.open(method, Visitor(address, token and f"Bearer {token}"))
            await _relay(socket, method, stream)
        except Refusal as refusal:
            await socket.send_json({"end": as_json(refusal)})
        else:
            await socket.send_json({"end": {"code": "OK"}})


async def _read_token(socket: web.WebSocketResponse) -> str:
    try:
        return Opening.model_validate_json(await _read(socket, OPENING_SECONDS)).token
    except ValidationError:
        raise bad_request('the first frame must be {"token": "…"}') from None


async def _relay(socket: web.WebSocketResponse, method: Method, stream: Stream) -> None:
    directions = [
        asyncio.create_task(_pass_responses(socket, method, stream)),
        asyncio.create_task(_pass_requests(socket, method, stream)),
    ]
    try:
        done, _ = await asyncio.wait(directions, return_when=asyncio.FIRST_COMPLETED)
        next(direction for direction in directions if direction in done).result()
    finally:
        for direction in directions:
            direction.cancel()
        stream.cancel()
        await asyncio.gather(*directions, return_exceptions=True)


async def _pass_responses(socket: web.WebSocketResponse, method: Method, stream: Stream) -> None:
    try:
        async for response in stream:
            await socket.send_json({"message": await method.response_as_json(response)})
    except grpc.aio.AioRpcError as error:
        raise Refusal.from_rpc_error(error) from None


async def _pass_requests(socket: web.WebSocketResponse, method: Method, stream: Stream) -> None:
    request = method.request_from_json(await _read(socket, OPENING_SECONDS))
    while True:
        # If the call has ended, the other direction tells why.
        with suppress(grpc.aio.BaseError, asyncio.InvalidStateError):
            await stream.write(request)
            if not method.descriptor.client_streaming:
                await stream.done_writing()
        request = method.request_from_json(await _read(socket))
        if not method.descriptor.client_streaming:
            raise bad_request(f"{method.descriptor.name} takes one request")


async def _read(socket: web.WebSocketResponse, seconds: float | None = None) -> str | bytes:
    try:
        async with asyncio.timeout(seconds):
            frame = await socket.receive()
    except TimeoutError:
        raise bad_request(f"nothing was sent for {seconds} seconds") from None
    if frame.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
        raise _Gone
    data: str | bytes = frame.data
    return data
