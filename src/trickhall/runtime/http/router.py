"""Which protocol a request speaks, and the checks that come before any of them.

Under /browser/, for our own pages alone, the calls that sign in and out keep the login in cookies.
"""

from collections.abc import Callable, Mapping

from aiohttp import HttpVersion11, hdrs, web
from grpc import StatusCode

from trickhall.wire.frames import socket_path
from trickhall.wire.refusal import Refusal
from trickhall.wire.tracing import TRACEPARENT, TRACEPARENT_LENGTH

from ..addresses import FORWARDED_FOR, ProxySettings
from .connect import DIALECTS, Dialect
from .connections import speaker_of
from .cookies import Cookies
from .framings import SUBPROTOCOLS, OneStreamSocket
from .logins import Logins
from .methods import Method, method_at
from .origins import Origins
from .posts import answer_with, body_of
from .refusals import as_response
from .shares import Shares
from .sockets import OpenSockets, Socket
from .visitors import Visitor
from .websocket import agreed_protocol

OWN_PATHS = ("/api/", "/browser/", "/socket/")
STOCK_PATHS = ("/trickhall.", "/grpc.")
SOCKET_PATHS = (socket_path("table"), socket_path("lobby"))
"""They are alike to us. A gateway sends each to the service that it names."""
MOST_FORWARDED = 512
"""Only the last few hops can be believed, and a socket reads them again for each stream."""
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Server": "trickhall",
}
PREFLIGHT = {
    "Access-Control-Allow-Headers": "authorization, content-type, connect-protocol-version, "
    "connect-timeout-ms, grpc-timeout, traceparent, x-grpc-web, x-user-agent",
    "Access-Control-Max-Age": "7200",
}

Pages = Callable[[web.BaseRequest], web.Response]


class Router:
    def __init__(
        self,
        methods: Mapping[str, Method],
        pages: Pages | None,
        origins: Origins,
        proxies: ProxySettings,
        most_per_address: int,
    ) -> None:
        self._methods = methods
        self._pages = pages
        self._origins = origins
        self._proxies = proxies
        self._streams = Shares("streams open", "TOO_MANY_STREAMS", most_per_address)
        self._calls = Shares("calls under way", "RATE_LIMITED", most_per_address)
        self.sockets = OpenSockets(methods, self._streams)

    async def serve(self, request: web.BaseRequest) -> web.StreamResponse:
        expects = request.headers.get(hdrs.EXPECT, "").lower()
        if expects == "100-continue" and request.version == HttpVersion11 and request.transport:
            request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        if request.path.startswith(OWN_PATHS + STOCK_PATHS):
            return await self._serve_api(request)
        if request.path == "/healthz":
            return web.Response(text="ok\n", headers=HEADERS)
        if self._pages is None:
            return web.Response(status=404, text="only web has pages\n", headers=HEADERS)
        return self._pages(request)

    async def _serve_api(self, request: web.BaseRequest) -> web.StreamResponse:
        headers, dialect = HEADERS, None
        if request.path.startswith(STOCK_PATHS):
            media_type = request.headers.get(hdrs.CONTENT_TYPE, "").partition(";")[0]
            dialect = DIALECTS.get(media_type.strip().lower())
        origin = request.headers.get(hdrs.ORIGIN)
        response: web.StreamResponse
        if origin is not None and not self._origins.allow(origin, request.host):
            message = f"pages of {origin!a} may not call this server; see TRICKHALL_WEB_ORIGINS"
            response = as_response(_wrong_origin(message))
        else:
            if origin is not None:
                headers = HEADERS | {"Access-Control-Allow-Origin": origin}
            try:
                response = await self._dispatch(request, dialect, headers)
            except Refusal as refusal:
                response = dialect.refuse(refusal) if dialect else as_response(refusal)
        if not response.prepared:
            response.headers.update(headers)
        return response

    async def _dispatch(
        self, request: web.BaseRequest, dialect: Dialect | None, headers: Mapping[str, str]
    ) -> web.StreamResponse:
        if request.method == hdrs.METH_OPTIONS:
            return web.Response(status=204, headers=PREFLIGHT)
        path, line = request.path, speaker_of(request).line
        visitor = Visitor(
            line.peer,
            ",".join(request.headers.getall(FORWARDED_FOR, []))[-MOST_FORWARDED:],
            request.headers.get(hdrs.AUTHORIZATION, ""),
            request.headers.get(TRACEPARENT, "")[:TRACEPARENT_LENGTH],
        )
        address = self._proxies.client_address(visitor.peer, [visitor.forwarded_for])
        if path in SOCKET_PATHS:
            protocol = agreed_protocol(request, list(SUBPROTOCOLS))
            socket = SUBPROTOCOLS[protocol or ""](line, self.sockets, visitor)
            return self._upgrade(request, socket, address, protocol)

        if path.startswith(STOCK_PATHS):
            method = method_at(self._methods, path)
            if dialect is None:
                return web.Response(status=415, headers={"Accept-Post": ", ".join(DIALECTS)})
            shares = self._streams if method.descriptor.server_streaming else self._calls
            with shares.one_for(address):
                return await dialect.serve(request, method, visitor, headers)

        _, door, name = path.split("/", 2)
        method = method_at(self._methods, "" if door == "socket" else f"/{name}")
        if method.descriptor.server_streaming:
            agreed_protocol(request)
            socket = OneStreamSocket(line, self.sockets, visitor, method.path)
            return self._upgrade(request, socket, address, None)
        with self._calls.one_for(address):
            return await (_call if door == "api" else _call_with_cookies)(request, method, visitor)

    def _upgrade(
        self, request: web.BaseRequest, socket: Socket, address: str, protocol: str | None
    ) -> web.StreamResponse:
        self.sockets.add(socket, address)
        socket.take_over(request, protocol)
        return web.StreamResponse()  # It is never sent.


async def _call(request: web.BaseRequest, method: Method, visitor: Visitor) -> web.Response:
    answer = await method.call(visitor.asking(method.request_from_json(await body_of(request))))
    return answer_with(request, await method.response_as_json(answer), "application/json")


async def _call_with_cookies(
    request: web.BaseRequest, method: Method, visitor: Visitor
) -> web.Response:
    """`SameSite` alone would let in other ports and subdomains, and sites that are listed."""
    origin = request.headers.get(hdrs.ORIGIN, "")
    same_origin = request.headers.get("Sec-Fetch-Site") == "same-origin"
    if not origin or not (same_origin or origin.partition("://")[2] == request.host):
        raise _wrong_origin("only this server's own pages may make this call")
    body = await body_of(request)
    cookies = Cookies(request.headers.getall(hdrs.COOKIE, []), origin)
    answer = await Logins(visitor, cookies).call(method, body)
    return web.json_response(answer, headers=[(hdrs.SET_COOKIE, c) for c in cookies.changes])


def _wrong_origin(message: str) -> Refusal:
    return Refusal(StatusCode.PERMISSION_DENIED, "ORIGIN_NOT_ALLOWED", message)
