"""Carries one streaming RPC over one WebSocket.

The browser sends `{"token": …}` and then its requests. It gets `{"message": …}` for each response,
and last `{"end": …}` with the status. The token is not in the URL, which proxies log.
"""

import asyncio
from contextlib import suppress

import grpc
from aiohttp import WSMsgType, web
from pydantic import BaseModel, ConfigDict, ValidationError

from trickhall.runtime.listening import MAX_REQUEST_BYTES
from trickhall.wire.refusal import Refusal, bad_request

from .connections import Connection
from .methods import Method
from .refusals import as_json
from .upstream import Stream, Upstream, Visitor

OPENING_SECONDS = 10
PING_SECONDS = 20
# The most that comes before a frame's data.
FRAME_HEADER = 14


class Opening(BaseModel):
    model_config = ConfigDict(extra="forbid")
    token: str = ""


class _Gone(Exception):
    """The browser has closed the socket."""


class Socket(web.WebSocketResponse):
    def __init__(self, connection: Connection) -> None:
        super().__init__(
            timeout=1,
            heartbeat=PING_SECONDS,
            max_msg_size=MAX_REQUEST_BYTES,
            compress=False,
            writer_limit=4096,
        )
        self._connection = connection

    def suits(self, request: web.BaseRequest) -> bool:
        try:
            return self.can_prepare(request).ok
        except ValueError:  # aiohttp trips over a handshake that is not ASCII.
            return False

    async def read(self, seconds: float | None = None) -> bytes:
        try:
            async with asyncio.timeout(seconds):
                frame = await self.receive()
        except TimeoutError:
            raise bad_request(f"nothing was sent for {seconds} seconds") from None
        if frame.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
            raise _Gone
        data: bytes = frame.data.encode() if frame.type is WSMsgType.TEXT else frame.data
        self._connection.dealt_with(FRAME_HEADER + len(data))
        return data


async def carry(socket: Socket, method: Method, upstream: Upstream, address: str) -> None:
    with suppress(_Gone, ConnectionError):
        try:
            token = await _read_token(socket)
            stream = upstream.open(method, Visitor(address, token and f"Bearer {token}"))
            await _relay(socket, method, stream)
        except Refusal as refusal:
            await socket.send_json({"end": as_json(refusal)})
        else:
            await socket.send_json({"end": {"code": "OK"}})


async def _read_token(socket: Socket) -> str:
    try:
        return Opening.model_validate_json(await socket.read(OPENING_SECONDS)).token
    except ValidationError:
        raise bad_request('the first frame must be {"token": "…"}') from None


async def _relay(socket: Socket, method: Method, stream: Stream) -> None:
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


async def _pass_responses(socket: Socket, method: Method, stream: Stream) -> None:
    try:
        async for response in stream:
            await socket.send_json({"message": await method.response_as_json(response)})
    except grpc.aio.AioRpcError as error:
        raise Refusal.from_rpc_error(error) from None


async def _pass_requests(socket: Socket, method: Method, stream: Stream) -> None:
    request = method.request_from_json(await socket.read(OPENING_SECONDS))
    while True:
        # If the call has ended, the other direction tells why.
        with suppress(grpc.aio.BaseError, asyncio.InvalidStateError):
            await stream.write(request)
            if not method.descriptor.client_streaming:
                await stream.done_writing()
        request = method.request_from_json(await socket.read())
        if not method.descriptor.client_streaming:
            raise bad_request(f"{method.descriptor.name} takes one request")
