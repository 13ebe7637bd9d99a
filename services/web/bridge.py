"""The public API under /api/: a unary call is a POST of JSON, and a stream is a WebSocket.

Under /browser/, for our own pages alone, the calls that sign in and out keep the login in cookies.
"""

import asyncio
from typing import cast

from aiohttp import WSCloseCode, hdrs, web
from aiohttp.http import HttpProcessingError
from grpc import StatusCode

from trickhall.runtime.addresses import FORWARDED_FOR, ProxySettings
from trickhall.runtime.listening import MAX_REQUEST_BYTES
from trickhall.wire.refusal import Refusal, bad_request

from .connections import Connection
from .cookies import Cookies
from .logins import Logins
from .methods import Method
from .origins import Origins
from .refusals import as_response
from .shares import Shares
from .streams import Socket, carry
from .upstream import Upstream, Visitor

BODY_SECONDS = 10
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
        most_per_address: int,
    ) -> None:
        self._methods = methods
        self._upstream = upstream
        self._origins = origins
        self._proxies = proxies
        self._sockets: set[Socket] = set()
        self._streams = Shares("streams open", "TOO_MANY_STREAMS", most_per_address)
        self._calls = Shares("calls under way", "RATE_LIMITED", most_per_address)

    async def serve(self, request: web.BaseRequest) -> web.StreamResponse:
        origin = request.headers.get(hdrs.ORIGIN)
        if origin is not None and not self._origins.allow(origin, request.host):
            message = f"pages of {origin!a} may not call this server; see TRICKHALL_WEB_ORIGINS"
            return as_response(_wrong_origin(message))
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
        code = WSCloseCode.SERVICE_RESTART
        await asyncio.gather(*(socket.close(code=code, drain=False) for socket in self._sockets))

    async def _dispatch(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.method == hdrs.METH_OPTIONS:
            return web.Response(status=204, headers=PREFLIGHT)
        forwarded = request.headers.getall(FORWARDED_FOR, [])
        address = self._proxies.client_address(request.remote or "", forwarded)
        visitor = Visitor(address, request.headers.get(hdrs.AUTHORIZATION, ""))
        _, door, path = request.path.split("/", 2)
        method = self._methods.get(f"/{path}")
        if method is None:
            raise Refusal(StatusCode.NOT_FOUND, "NO_SUCH_METHOD", "there is no such public method")
        if method.descriptor.server_streaming:
            with self._streams.one_for(address):
                return await self._stream(request, method, address)
        with self._calls.one_for(address):
            call = self._call if door == "api" else self._call_with_cookies
            return await call(request, method, visitor)

    async def _call(
        self, request: web.BaseRequest, method: Method, visitor: Visitor
    ) -> web.Response:
        asked = method.request_from_json(await _posted(request))
        answer = await self._upstream.call(method, asked, visitor)
        response = web.json_response(await method.response_as_json(answer))
        if len(answer) > 2048:
            response.enable_compression()
        return response

    async def _call_with_cookies(
        self, request: web.BaseRequest, method: Method, visitor: Visitor
    ) -> web.Response:
        """`SameSite` alone would let in other ports and subdomains, and sites that are listed."""
        origin = request.headers.get(hdrs.ORIGIN, "")
        same_origin = request.headers.get("Sec-Fetch-Site") == "same-origin"
        if not origin or not (same_origin or origin.partition("://")[2] == request.host):
            raise _wrong_origin("only this server's own pages may make this call")
        body = await _posted(request)
        cookies = Cookies(request.headers.getall(hdrs.COOKIE, []), origin)
        answer = await Logins(self._upstream, visitor, cookies).call(method, body)
        return web.json_response(answer, headers=[(hdrs.SET_COOKIE, c) for c in cookies.changes])

    async def _stream(self, request: web.BaseRequest, method: Method, address: str) -> Socket:
        socket = Socket(cast(Connection, request.protocol))
        if not socket.suits(request):
            raise bad_request(f"{method.descriptor.name} is a stream: open a WebSocket to it")
        try:
            await socket.prepare(request)
        except ConnectionError:
            raise bad_request("the connection was closed") from None
        self._sockets.add(socket)
        try:
            await carry(socket, method, self._upstream, address)
            await socket.close()
        finally:
            self._sockets.discard(socket)
        return socket


async def _posted(request: web.BaseRequest) -> bytes:
    if request.method != hdrs.METH_POST:
        raise bad_request(f"call {request.path.rpartition('/')[2]!a} with POST")
    try:
        async with asyncio.timeout(BODY_SECONDS):
            return await request.read()
    except web.HTTPRequestEntityTooLarge:
        raise bad_request(f"a request may have {MAX_REQUEST_BYTES} bytes at most") from None
    except (OSError, HttpProcessingError, web.RequestPayloadError):
        raise bad_request("the request's body did not arrive whole") from None


def _wrong_origin(message: str) -> Refusal:
    return Refusal(StatusCode.PERMISSION_DENIED, "ORIGIN_NOT_ALLOWED", message)
