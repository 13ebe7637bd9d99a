"""The public API under /api/: a unary call is a POST of JSON, and a stream is a WebSocket."""

import asyncio
from collections import Counter

from aiohttp import WSCloseCode, hdrs, web
from grpc import StatusCode

from trickhall.runtime.addresses import FORWARDED_FOR, ProxySettings
from trickhall.runtime.listening import MAX_REQUEST_BYTES
from trickhall.wire.refusal import Refusal, bad_request

from .methods import Method
from .origins import Origins
from .refusals import as_response
from .streams import carry
from .upstream import Upstream, Visitor

BODY_SECONDS = 10
PING_SECONDS = 20
PREFLIGHT = {
    "Access-Control-Allow-Headers": "authorization, content-type",
    "Access-Control-Max-Age": "7200",
}


class Bridge:
    def __init__(
        self,
        methods: dict[str, Method],
        upstream: Upstream,
        origins: Origins,
        proxies: ProxySettings,
        streams_per_address: int,
    ) -> None:
        self._methods = methods
        self._upstream = upstream
        self._origins = origins
        self._proxies = proxies
        self._streams_per_address = streams_per_address
        self._sockets: set[web.WebSocketResponse] = set()
        self._streams_from: Counter[str] = Counter()

    async def serve(self, request: web.Request) -> web.StreamResponse:
        origin = request.headers.get(hdrs.ORIGIN)
        if origin is not None and not self._origins.allow(origin, request.host):
            message = f"pages of {origin!a} may not call this server; see TRICKHALL_WEB_ORIGINS"
            return as_response(Refusal(StatusCode.PERMISSION_DENIED, "ORIGIN_NOT_ALLOWED", message))
        try:
            response = await self._dispatch(request)
        except Refusal as refusal:
            response = as_response(refusal)
        if not response.prepared:
            response.headers["Cache-Control"] = "no-store"
            if origin is not None:
                response.headers["Access-Control-Allow-Origin"] = origin
        return response

    async def close_streams(self) -> None:
        """Browsers then open theirs again, on another replica or after a restart."""
        closing = [socket.close(code=WSCloseCode.SERVICE_RESTART) for socket in self._sockets]
        await asyncio.gather(*closing)

    async def _dispatch(self, request: web.Request) -> web.StreamResponse:
        if request.method == hdrs.METH_OPTIONS:
            return web.Response(status=204, headers=PREFLIGHT)
        method = self._methods.get(request.path.removeprefix("/api"))
        if method is None:
            raise Refusal(StatusCode.NOT_FOUND, "NO_SUCH_METHOD", "there is no such public method")
        forwarded = request.headers.getall(FORWARDED_FOR, [])
        address = self._proxies.client_address(request.remote or "", forwarded)
        if method.descriptor.server_streaming:
            return await self._stream(request, method, address)
        return await self._call(request, method, address)

    async def _call(self, request: web.Request, method: Method, address: str) -> web.Response:
        if request.method != hdrs.METH_POST:
            raise bad_request(f"call {method.descriptor.name} with POST")
        try:
            async with asyncio.timeout(BODY_SECONDS):
                body = await request.read()
        except web.HTTPRequestEntityTooLarge:
            raise bad_request(f"a request may have {MAX_REQUEST_BYTES} bytes at most") from None
        except (TimeoutError, web.RequestPayloadError):
            raise bad_request("the request's body did not arrive whole") from None
        visitor = Visitor(address, request.headers.get(hdrs.AUTHORIZATION, ""))
        answer = await self._upstream.call(method, method.request_from_json(body), visitor)
        response = web.json_response(await method.response_as_json(answer))
        if len(answer) > 2048:
            response.enable_compression()
        return response

    async def _stream(
        self, request: web.Request, method: Method, address: str
    ) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            timeout=1, heartbeat=PING_SECONDS, max_msg_size=MAX_REQUEST_BYTES, compress=False
        )
        if not socket.can_prepare(request):
            raise bad_request(f"{method.descriptor.name} is a stream: open a WebSocket to it")
        if self._streams_from[address] >= self._streams_per_address:
            message = f"one address may have {self._streams_per_address} streams open"
            raise Refusal(StatusCode.RESOURCE_EXHAUSTED, "TOO_MANY_STREAMS", message)
        self._streams_from[address] += 1
        try:
            await socket.prepare(request)
            self._sockets.add(socket)
            await carry(socket, method, self._upstream, address)
            await socket.close()
        finally:
            self._sockets.discard(socket)
            self._streams_from[address] -= 1
            if not self._streams_from[address]:
                del self._streams_from[address]
        return socket
